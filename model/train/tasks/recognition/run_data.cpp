#include "model/train/tasks/recognition/run_data.h"

#include "data/dataset/alphabet.h"
#include "data/dataset/split.h"
#include "data/dataset/unlabelled_lines.h"
#include "data/sources/rejections.h"
#include "data/system/input_error.h"
#include "model/train/tasks/recognition/model_choice.h"
#include "model/train/tasks/recognition/recipe.h"

namespace crnn::model {
namespace {

std::size_t report_rejections(const char* key, const data::DataEntries& entries, const Log& log) {
  const std::deque<data::Rejection> rejected = data::rejections_of(entries);
  data::log_rejections(key, rejected, data::count_samples(entries), log);
  return rejected.size();
}

/// The source of lines that are rendered from the labels' words (`data.render_labels`), with
/// `fraction` as its weight. Unset if there are to be none.
std::optional<data::WeightedSource> rendered_labels(const TrainingOptions& options,
                                                    const CheckedData& data, double fraction,
                                                    const data::RenderOptions& rendering) {
  const Log& log = rendering.log;
  if (fraction == 0) return std::nullopt;
  try {
    const auto source =
        data::open_rendered_labels(data, options.synth, data.spec.charset, rendering);
    log.info("{:.0f}% of the lines are rendered from the labels; data.render_labels sets that",
             100 * fraction);
    return data::WeightedSource{source, fraction};
  } catch (const InputError& error) {
    if (options.data.render_labels || !options.synth.fonts.empty()) throw;
    log.warn("so few lines would gain from rendered ones, but {}", error.what());
    return std::nullopt;
  }
}

}  // namespace

CheckedData check_data(const TrainingOptions& options, const ModelSpec* base, int threads,
                       bool for_training, const Log& log) {
  if (const InitOptions& init = options.init;
      init.from.empty() && (!init.freeze.empty() || !init.charset.empty())) {
    throw InputError("init.freeze or init.charset is set, but there is no model to start from",
                     "set init.from (saved_model in EasyOCR's keys), or remove them");
  }
  ModelSpec spec = choose_spec(options, base, log);
  if (options.data.train.empty()) {
    throw InputError("there is no training data",
                     "set data.train, as in: crnn train data.train=lines/");
  }
  const data::LineFormat format{spec.text, spec.preprocessing,
                                std::bind_front(width_for_frames, network_of(spec.architecture)),
                                for_training};
  data::Dataset dataset = data::load_dataset(options.data, format, options.seed, threads, log);

  data::choose_direction(dataset.train, !options.text.direction, spec.text.direction, log);
  if (!options.text.one_script) data::choose_one_script(dataset.train, spec.text.one_script, log);
  const bool has_base_charset = base != nullptr && !base->charset.characters().empty();
  spec.charset = choose_charset(options, has_base_charset ? &base->charset : nullptr,
                                data::characters_used(dataset.train, spec.text.direction));
  spec.architecture.classes = spec.charset.classes();
  data::keep_spellable(dataset.train, spec.charset, spec.text.direction, log);

  return {std::move(dataset), std::move(spec)};
}

RunData load_run_data(const TrainingOptions& options, const ModelSpec* base, const Compute& compute,
                      data::SplitUnit unit, const Log& log) {
  CheckedData checked = check_data(options, base, compute.threads, /*for_training=*/true, log);
  if (const auto refusal = data::find_refusal(checked, options.data.max_rejected)) {
    throw InputError(*refusal);
  }
  RunData run{checked.spec, {}, {}};
  run.rejected = report_rejections("data.train", checked.train, log);
  run.rejected += report_rejections("data.val", checked.val, log);
  run.rejected += report_rejections("data.unlabelled", checked.unlabelled, log);
  for (const data::DataEntry& entry : checked.val) {
    data::warn_of_unspellable_labels(entry.listing, run.spec.charset, log);
  }
  run.labels = data::count_samples(checked.train);
  if (checked.val.empty())
    data::hold_out_validation(checked, options.data.val_fraction, options.seed, unit, log);
  run.overlap = data::count_overlap(checked);
  run.fingerprint = data::fingerprint_of(checked);
  data::RenderOptions rendering = checked.render_options(options.seed, log, choose_reuse(compute));
  run.val = data::open_validation_sources(checked, rendering);

  const double fraction = choose_rendered_fraction(options, data::count_samples(checked.train));
  if (fraction > 0 || has_rendered_source(options)) rendering.crops = data::sample_crops(checked);
  rendering.threads = compute.threads;
  const auto from_labels = rendered_labels(options, checked, fraction, rendering);
  run.train = data::open_training_sources(checked, rendering);
  if (from_labels) data::add_with_fraction(run.train, *from_labels);
  run.unlabelled = data::open_unlabelled_source(checked);
  if (!run.unlabelled && !checked.unlabelled.empty()) {
    log.warn("data.unlabelled has no line to learn from");
  }
  return run;
}

}  // namespace crnn::model
