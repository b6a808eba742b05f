#pragma once

#include <ostream>

#include "app/report/findings.h"

namespace crnn::app {

/// For a person: the first few of each kind, with what to do about it.
void write_report(std::ostream& out, const model::CheckedData& data, const Findings& findings,
                  bool trainable);

/// For a program: everything, as one JSON object.
void write_json_report(std::ostream& out, const model::CheckedData& data, const Findings& findings,
                       bool trainable);

/// A line for each usable sample: its image, a tab and its label as typed. With a single source,
/// the image is named from that source's folder.
void write_sample_list(std::ostream& out, const model::CheckedData& data);

}  // namespace crnn::app
