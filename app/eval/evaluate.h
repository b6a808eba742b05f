#pragma once

#include "app/runtime/compute.h"
#include "data/sources/source.h"
#include "data/text/metrics.h"
#include "model/read/reader.h"

namespace crnn::app {

struct ScoredLine {
  std::size_t source = 0;
  std::uint64_t index = 0;  ///< Within the source.
  Text label;
  Text prediction;
  float confidence = 0;
};

struct Evaluation {
  std::vector<ScoredLine> lines;  ///< In the data's order.
  data::Scores scores;

  /// A few lines from across the data, the same every time.
  std::vector<ScoredLine> examples() const;
  bool read_nothing() const;
};

/// Reads this rank's share of the finite `sources`. Each line is in one share.
std::vector<ScoredLine> read_share(const model::Reader& reader, const data::Sources& sources,
                                   const Compute& compute);

/// Gives `share` back with the label and the reading of the line that each entry names.
std::vector<ScoredLine> read_lines(const model::Reader& reader, const data::Sources& sources,
                                   std::vector<ScoredLine> share, int threads);

/// Scores the lines of every rank, and gives each the same result.
Evaluation merge_shares(const std::vector<ScoredLine>& share, Ranks& ranks);

/// `CER 1.23%, WER 4.56%, 78.9% of 100 lines exact`
std::string describe(const data::Scores& scores);

}  // namespace crnn::app
