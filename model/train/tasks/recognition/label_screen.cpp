#include "model/train/tasks/recognition/label_screen.h"

#include <fmt/ranges.h>

#include "data/dataset/file_source.h"
#include "data/dataset/selection.h"
#include "model/device/open_reader.h"
#include "model/distributed/gather.h"
#include "model/evaluate/misfits.h"

namespace crnn::model {
namespace {

bool is_of_files(const data::Source& source) {
  return dynamic_cast<const data::FileSource*>(&source) != nullptr;
}

std::string name_of(const data::Source& source, std::uint64_t index) {
  return data::printable(source.name(index));
}

}  // namespace

LabelScreen::LabelScreen(const RecognitionPlan& plan, Screening state, Log log)
    : plan_(plan), state_(std::move(state)), log_(std::move(log)) {
  // Among more lines, a wrong label is outvoted.
  constexpr std::uint64_t kMostLines = 5000;
  constexpr std::uint64_t kFewestLines = 5;
  for (const data::WeightedSource& entry : plan.data.train) {
    if (is_of_files(*entry.source)) lines_ += files_.emplace_back(entry.source)->size().value();
  }
  if (plan.options.train.screen_labels && lines_ >= kFewestLines && lines_ <= kMostLines) return;
  files_.clear();
  state_ = {};
}

bool LabelScreen::is_due(std::int64_t step) const {
  constexpr std::int64_t kFewestSteps = 20;
  const std::int64_t first =
      std::max<std::int64_t>(kFewestSteps, lines_ / plan_.loop.progress.samples_per_step);
  const bool starts_fine_tune = state_.step < 0 && !plan_.loop.start.empty();
  return !files_.empty() && (starts_fine_tune || step >= std::max(first, 3 * state_.step));
}

std::set<std::string> LabelScreen::misfits_of(const std::vector<ScoredLine>& lines,
                                              const data::Sources& sources) const {
  std::vector<int> widths;
  widths.reserve(lines.size());
  for (const ScoredLine& line : lines)
    widths.push_back(sources[line.source]->expected_width(line.index));
  std::set<std::string> names;
  for (const auto& [position, cause] : find_misfits(lines, widths)) {
    const ScoredLine& line = lines[position];
    const std::string& name = *names.insert(name_of(*sources[line.source], line.index)).first;
    if (state_.left_out.contains(name)) continue;
    log_.info("{}: {}, it seems, so the line is left out for now\n  label: {}\n  read:  {}", name,
              cause, data::to_utf8(line.label), data::to_utf8(line.prediction));
  }
  return names;
}

void LabelScreen::screen(std::int64_t step, const Weights& weights) {
  const Compute& compute = plan_.loop.compute;
  const Reader reader =
      open_reader({plan_.data.spec, weights}, compute, plan_.read_options(), {.int8 = true});
  const auto shard =
      succeed_together(*compute.ranks, [&] { return read_shard(reader, files_, compute); });
  state_ = {step, misfits_of(merge_shards(shard, *compute.ranks).lines, files_)};
}

void LabelScreen::screen_held_out(const Evaluation& evaluation) {
  if (!files_.empty()) state_.left_out.merge(misfits_of(evaluation.lines, plan_.data.val));
}

std::vector<data::WeightedSource> LabelScreen::kept(
    std::vector<data::WeightedSource> sources) const {
  if (state_.left_out.empty()) return sources;
  for (auto& [source, weight, augment] : sources) {
    if (!is_of_files(*source)) continue;
    const std::uint64_t size = source->size().value();
    std::vector<std::uint64_t> indices;
    for (std::uint64_t i = 0; i < size; ++i) {
      if (!state_.left_out.contains(name_of(*source, i))) indices.push_back(i);
    }
    weight *= static_cast<double>(indices.size()) / static_cast<double>(size);
    source = std::make_shared<data::Selection>(source, std::move(indices));
  }
  std::erase_if(sources, [](const data::WeightedSource& entry) { return entry.weight == 0; });
  return sources;
}

void LabelScreen::log_summary() const {
  if (state_.left_out.empty()) return;
  log_.warn(
      "{} label(s) do not fit their images, and were left out:\n  {}\n  mend them in crnn review, "
      "or if they are right, set train.screen_labels=false",
      state_.left_out.size(), fmt::join(state_.left_out, "\n  "));
}

}  // namespace crnn::model
