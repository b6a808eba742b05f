#pragma once

#include "app/predict/recognizer.h"
#include "data/sources/listing.h"
#include "data/sources/source.h"
#include "data/text/metrics.h"

namespace crnn {

using Sources = std::vector<std::shared_ptr<const Source>>;

struct Evaluation {
  struct Example {
    Text label;
    Text prediction;
  };

  Scores scores;
  std::vector<Example> examples;  ///< A few lines from across each source, the same every time.
  bool read_nothing = true;       ///< Every prediction was empty.
};

/// Scores every line of the finite `sources`, loading them on `workers` threads.
Evaluation evaluate(const Recognizer& recognizer, const Sources& sources, int workers);

/// Warns of the characters in `labels` that the model cannot give, which count as errors.
void warn_of_unspellable_labels(Listing labels, const Charset& charset);

/// `CER 1.23%, WER 4.56%, 78.9% of 100 lines exact`
std::string describe(const Scores& scores);

}  // namespace crnn
