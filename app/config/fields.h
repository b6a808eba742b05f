#pragma once

#include <concepts>
#include <type_traits>

#include "app/config/config.h"

// The one list of native keys. Reading, printing and the suggestions for unknown keys all walk it,
// with `visit(key, member)` or, for a number, `visit(key, member, range)`.

namespace crnn::app {

struct Range {
  double least = 0;
  double most = 1e15;
};

template <typename T, typename Struct>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Struct>;

void visit_fields(MaybeConst<data::SynthSettings> auto& synth, auto&& visit) {
  visit("text", synth.text);
  visit("fonts", synth.fonts);
  visit("lines", synth.lines, Range{1, 1e9});
  visit("reuse", synth.reuse, Range{1, 1024});
  visit("min_words", synth.min_words, Range{1, 100});
  visit("max_words", synth.max_words, Range{1, 100});
  visit("invented", synth.invented, Range{0, 1});
  visit("boost", synth.boost, Range{0, 1});
  visit("everyday", synth.everyday, Range{0, 1});
  visit("handwritten", synth.handwritten, Range{0, 1});
  visit("damage", synth.damage, Range{0, 4});
  visit("favour", synth.favour, Range{0, 1});
}

void visit_fields(MaybeConst<data::SourceOptions> auto& source, auto&& visit) {
  visit("path", source.path);
  visit("layout", source.layout);
  visit("encoding", source.encoding);
  visit("label_column", source.label_column);
  visit("select", source.select);
  visit("fraction", source.fraction, Range{1e-9, 1});
  visit("synth", source.synth);
  visit("balance", source.balance, Range{0, 1});
  visit("augment", source.augment, Range{0, 4});
  visit("complete", source.complete);
  visit("weight", source.weight, Range{1e-9, 1e9});
}

void visit_fields(MaybeConst<model::DataOptions> auto& data, auto&& visit) {
  visit("train", data.train);
  visit("val", data.val);
  visit("unlabelled", data.unlabelled);
  visit("complete_pages_only", data.complete_pages_only);
  visit("val_fraction", data.val_fraction, Range{1e-9, 0.9});
  visit("max_rejected", data.max_rejected, Range{0, 1});
  visit("max_label_length", data.max_label_length, Range{1, 1e6});
  visit("layout", data.layout);
  visit("encoding", data.encoding);
  visit("csv_quoting", data.csv_quoting);
  visit("label_column", data.label_column);
  visit("text_index", data.text_index, Range{0, 1e9});
  visit("corrections", data.corrections);
  visit("augment", data.augment, Range{0, 4});
  visit("render_labels", data.render_labels, Range{0, 0.9});
  visit("workers", data.workers, Range{1, 256});
  visit("cache_mb", data.cache_mb, Range{0, 1e8});
}

void visit_fields(MaybeConst<model::TextOptions> auto& text, auto&& visit) {
  visit("charset", text.charset);
  visit("normalize", text.normalize);
  visit("direction", text.direction);
  visit("lowercase", text.lowercase);
  visit("one_script", text.one_script);
}

void visit_fields(MaybeConst<model::ModelOptions> auto& model, auto&& visit) {
  visit("preset", model.preset);
  visit("backbone", model.backbone);
  visit("height", model.height, Range{1, data::kMaxHeight});
  visit("channels", model.channels, Range{8, 4096});
  visit("hidden", model.hidden, Range{0, 4096});
  visit("color", model.color);
  visit("normalize", model.normalize);
  visit("normalization_version", model.normalization_version,
        Range{1, data::kNormalizationVersion});
  visit("resize", model.resize);
  visit("max_width", model.max_width, Range{0, data::kMaxWidth});
  visit("padding", model.padding);
  visit("contrast", model.contrast, Range{0, 1});
}

void visit_fields(MaybeConst<model::InitOptions> auto& init, auto&& visit) {
  visit("from", init.from);
  visit("charset", init.charset);
  visit("head", init.head);
  visit("freeze", init.freeze);
}

void visit_fields(MaybeConst<model::LoopOptions> auto& train, auto&& visit) {
  visit("epochs", train.budget.epochs, Range{0, 1e6});
  visit("steps", train.budget.steps);
  visit("minutes", train.budget.minutes, Range{0, 1e7});
  visit("batch_size", train.batch_size, Range{1, 65'536});
  visit("accumulate", train.accumulate, Range{1, 4096});
  visit("optimizer", train.optimizer.kind);
  visit("lr", train.optimizer.lr, Range{0, 1e30});
  visit("muon_fraction", train.optimizer.muon_fraction, Range{0, 1});
  visit("beta1", train.optimizer.beta1, Range{0, 0.9999});
  visit("beta2", train.optimizer.beta2, Range{0, 0.999999});
  visit("rho", train.optimizer.rho, Range{0, 1});
  visit("eps", train.optimizer.eps, Range{1e-30, 1});
  visit("weight_decay", train.optimizer.weight_decay, Range{0, 1});
  visit("clip", train.optimizer.clip);
  visit("warmup_steps", train.warmup_steps, Range{0, 1e9});
  visit("decay", train.decay, Range{0, 1});
  visit("aux_weight", train.aux_weight, Range{0, 100});
  visit("extra_norms", train.extra_norms);
  visit("val_every", train.val_every, Range{1, 1e9});
  visit("save_minutes", train.save_minutes, Range{0, 1e7});
  visit("patience", train.patience, Range{0, 1e9});
  visit("screen_labels", train.screen_labels);
  visit("final_fit", train.final_fit);
  visit("easyocr_files", train.easyocr_files);
}

void visit_fields(MaybeConst<Config> auto& config, auto&& visit) {
  visit("task", config.task);
  visit("output", config.output);
  visit("seed", config.seed);
  visit("device", config.compute.device);
  visit("precision", config.compute.precision);
  visit("threads", config.compute.threads, Range{1, 1024});
  visit("data", config.data);
  visit("text", config.text);
  visit("model", config.model);
  visit("init", config.init);
  visit("train", config.train);
  visit("synth", config.synth);
}

/// A struct that is written as a map of its fields.
template <typename T>
concept Section = requires(T& section) { visit_fields(section, [](auto&&...) {}); };

}  // namespace crnn::app
