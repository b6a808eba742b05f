#pragma once

#include <ostream>

#include "app/report/findings.h"

namespace crnn::app {

/// The report as text: the first few problems of each kind, and what to do about them.
void write_report(std::ostream& out, const model::CheckedData& data, const Findings& findings,
                  bool trainable);

/// The whole report as one JSON object.
void write_json_report(std::ostream& out, const model::CheckedData& data, const Findings& findings,
                       bool trainable);

/// A line for each usable sample: its image, a tab and its label as typed. With a single source,
/// the image is named from that source's folder.
void write_sample_list(std::ostream& out, const model::CheckedData& data);

}  // namespace crnn::app
