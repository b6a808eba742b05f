#pragma once

#include "data/sources/source.h"
#include "data/text/metrics.h"
#include "model/device/compute.h"
#include "model/read/reader.h"

namespace crnn::model {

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

/// Reads this rank's shard of the lines of `sources`, which must be finite. Each line belongs to
/// exactly one rank's shard.
std::vector<ScoredLine> read_shard(const Reader& reader, const data::Sources& sources,
                                   const Compute& compute);

/// Reads the line that each entry of `shard` points to, and fills in the entry's label, prediction
/// and confidence.
std::vector<ScoredLine> read_lines(const Reader& reader, const data::Sources& sources,
                                   std::vector<ScoredLine> shard, int threads);

/// Gathers the shards of all ranks and scores them. Every rank gets the same result.
Evaluation merge_shards(const std::vector<ScoredLine>& shard, Ranks& ranks);

/// `CER 1.23%, WER 4.56%, 78.9% of 100 lines exact`
std::string describe(const data::Scores& scores);

}  // namespace crnn::model
