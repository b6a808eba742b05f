#include "app/train/plan/run_data.h"

#include <spdlog/spdlog.h>

#include "app/train/plan/model_choice.h"
#include "app/train/plan/recipe.h"
#include "data/base/input_error.h"
#include "data/dataset/alphabet.h"
#include "data/dataset/split.h"
#include "data/dataset/unlabelled_lines.h"
#include "data/sources/rejections.h"

namespace crnn::app {
namespace {

std::size_t report_rejections(const char* key, const data::DataEntries& entries) {
  const std::deque<data::Rejection> rejected = data::rejections_of(entries);
  data::log_rejections(key, rejected, data::count_samples(entries));
  return rejected.size();
}

/// Those of `data.render_labels`, with their share. Nothing if there are to be none.
std::optional<data::WeightedSource> rendered_labels(const Config& config, const CheckedData& data,
                                                    double share,
                                                    const data::RenderOptions& rendering) {
  if (share == 0) return std::nullopt;
  try {
    const auto source =
        data::open_rendered_labels(data, config.synth, data.spec.charset, rendering);
    spdlog::info("{:.0f}% of the lines are rendered from the labels; data.render_labels sets that",
                 100 * share);
    return data::WeightedSource{source, share};
  } catch (const InputError& error) {
    if (config.data.render_labels || !config.synth.fonts.empty()) throw;
    spdlog::warn("so few lines would gain from rendered ones, but {}", error.what());
    return std::nullopt;
  }
}

}  // namespace

CheckedData check_data(const Config& config, const model::ModelSpec* base, int threads,
                       bool for_training) {
  if (const InitConfig& init = config.init;
      init.from.empty() && (!init.freeze.empty() || !init.charset.empty())) {
    throw InputError("init.freeze or init.charset is set, but there is no model to start from",
                     "set init.from (saved_model in EasyOCR's keys), or remove them");
  }
  model::ModelSpec spec = choose_spec(config, base);
  if (config.data.train.empty()) {
    throw InputError("there is no training data",
                     "set data.train, as in: crnn train data.train=lines/");
  }
  const data::LineFormat format{
      spec.text, spec.preprocessing,
      std::bind_front(model::width_for_frames, model::network_of(spec.architecture)), for_training};
  data::Dataset dataset = data::load_dataset(config.data, format, config.seed, threads);

  data::settle_direction(dataset.train, !config.text.direction, spec.text.direction);
  if (!config.text.one_script) data::settle_one_script(dataset.train, spec.text.one_script);
  const bool has_base_charset = base != nullptr && !base->charset.characters().empty();
  spec.charset = choose_charset(config, has_base_charset ? &base->charset : nullptr,
                                data::characters_used(dataset.train, spec.text.direction));
  spec.architecture.classes = spec.charset.classes();
  data::keep_spellable(dataset.train, spec.charset, spec.text.direction);

  return {std::move(dataset), std::move(spec)};
}

RunData load_run_data(const Config& config, const model::ModelSpec* base, const Compute& compute,
                      data::SplitUnit unit) {
  CheckedData checked = check_data(config, base, compute.threads, /*for_training=*/true);
  if (const auto refusal = data::find_refusal(checked, config.data.max_rejected)) {
    throw InputError(*refusal);
  }
  RunData run{checked.spec, {}, {}};
  run.rejected = report_rejections("data.train", checked.train);
  run.rejected += report_rejections("data.val", checked.val);
  run.rejected += report_rejections("data.unlabelled", checked.unlabelled);
  for (const data::DataEntry& entry : checked.val) {
    data::warn_of_unspellable_labels(entry.listing, run.spec.charset);
  }
  if (checked.val.empty())
    data::hold_out_validation(checked, config.data.val_fraction, config.seed, unit);
  run.overlap = data::count_overlap(checked);
  run.fingerprint = data::fingerprint_of(checked);
  data::RenderOptions rendering = checked.render_options(config.seed, choose_reuse(compute));
  run.val = data::open_validation_sources(checked, rendering);

  const double share = choose_rendered_share(config, data::count_samples(checked.train));
  if (share > 0 || has_rendered_source(config)) rendering.crops = data::sample_crops(checked);
  rendering.threads = compute.threads;
  const auto from_labels = rendered_labels(config, checked, share, rendering);
  run.train = data::open_training_sources(checked, rendering);
  if (from_labels) data::add_with_share(run.train, *from_labels);
  run.unlabelled = data::open_unlabelled_source(checked);
  if (!run.unlabelled && !checked.unlabelled.empty()) {
    spdlog::warn("data.unlabelled has no line to learn from");
  }
  return run;
}

}  // namespace crnn::app
