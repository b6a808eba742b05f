#pragma once

#include <optional>

#include "ctc/decode/automaton.h"
#include "ctc/decode/beam.h"
#include "model/host.h"
#include "model/model.h"

namespace crnn::model {

/// The decoding options as the user gives them. docs/reference/decoding.md explains each.
struct DecodeOptions {
  std::optional<int> beam;
  int n_best = 1;
  std::string lm;
  double lm_weight = 0.3;
  double lm_bonus = 0.6;
  std::string words;
  std::optional<std::string> allow;
  std::string block;
  std::optional<std::string> lang = {};
  std::optional<std::string> pattern = {};
};

/// How frames become text. The default is greedy.
struct Decoding {
  std::vector<int> blocked_classes;
  std::optional<ctc::BeamOptions> beam;
  ctc::Prior prior;
  int n_best = 1;
  std::optional<ctc::Automaton> pattern = {};
  /// Each class that the pattern lacks, and the letter of the pattern that looks the same.
  std::vector<std::pair<int, int>> homoglyphs = {};
};

/// Loads the files that `options` name. Throws InputError.
Decoding open_decoding(const DecodeOptions& options, const ModelSpec& spec, const Host& host = {});

}  // namespace crnn::model
