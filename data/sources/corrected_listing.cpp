// The members of Corrections that work on a whole listing of samples.

#include <algorithm>
#include <set>
#include <thread>

#include <fmt/ranges.h>

#include "data/sources/corrections.h"
#include "data/system/input_error.h"
#include "data/system/prefetcher.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

using Action = Correction::Action;
using State = Decision::State;

}  // namespace

/// `lines` is one image, or the lines that one file gives a page.
std::vector<Decision> Corrections::decide(std::span<const Sample* const> lines) const {
  const Sample& first = *lines.front();
  if (first.region() == nullptr)
    return {decide(first.image(), first.label, [&] { return first.store->identify(first); })};

  PageLines page{.scan = first.image_file(), .lines = {}};
  const bool has_boxes =
      by_stem_.contains(fs::path(page.scan).stem()) || (is_named_ && !by_page_.empty());
  if (!has_boxes && !by_scan_.contains(real_name(page.scan)))
    return std::vector<Decision>(lines.size());
  try {
    for (const Sample* line : lines) {
      const LineIdentity identity = has_boxes ? line->store->identify(*line) : LineIdentity();
      page.fingerprint = identity.page;
      page.lines.push_back({line->image().substr(page.scan.size() + 1), line->label, identity.box});
    }
  } catch (const InputError&) {
    return std::vector<Decision>(lines.size());  // Whoever loads the page reports it.
  }
  // A label table or a command line may name only some of a page's lines.
  return decide(page, lines.size() > 1 && first.place().file.ends_with(".xml") ? log_ : Log());
}

std::vector<Decision> Corrections::decide(const std::deque<Sample>& samples) const {
  if (empty()) return std::vector<Decision>(samples.size());
  std::vector<const Sample*> lines;
  std::vector<std::size_t> starts;
  for (const Sample& sample : samples) {
    const bool goes_on = !lines.empty() && sample.region() != nullptr &&
                         sample.store == lines.back()->store &&
                         sample.image_file() == lines.back()->image_file();
    if (!goes_on) starts.push_back(lines.size());
    lines.push_back(&sample);
  }
  starts.push_back(lines.size());

  // A task takes many images, since most have no record and need no work.
  const std::size_t groups = starts.size() - 1;
  const std::size_t step = groups / 1000 + 1;
  const int workers = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  std::vector<Decision> decisions(samples.size());
  parallel_map((groups + step - 1) / step, workers, [&](std::size_t task) {
    for (std::size_t i = task * step; i < std::min(groups, (task + 1) * step); ++i) {
      std::ranges::copy(decide(std::span(lines).subspan(starts[i], starts[i + 1] - starts[i])),
                        &decisions[starts[i]]);
    }
    return true;
  });

  for (std::size_t i = 0, first = 0; i < samples.size(); ++i) {
    if (!have_one_label_entry(samples[i], samples[first])) first = i;
    const Decision own = decisions[i];
    if (own.correction != nullptr &&
        (decisions[first].correction == nullptr || own.correction > decisions[first].correction)) {
      std::fill_n(&decisions[first], i - first, own);
    }
    decisions[i] = decisions[first];
  }
  return decisions;
}

void Corrections::warn_of_lost_images(std::size_t applied) const {
  std::set<std::string> lost;
  for (const auto& [image, records] : by_image_) {
    std::error_code error;
    if (records.back()->action != Action::clear && !fs::exists(image, error) &&
        !fs::exists(image.substr(0, image.rfind('#')), error)) {
      lost.insert(image);
    }
  }
  if (!lost.empty()) {
    log_.warn(
        "{}: {} correction(s) are of images that are gone, such as {}\n  the file names them from "
        "its own folder, so move them together",
        fmt::join(files_, ", "), lost.size(), *lost.begin());
  } else if (is_named_ && applied == 0) {
    log_.info("{}: no correction is of these lines", fmt::join(files_, ", "));
  }
}

std::size_t Corrections::apply(Listing& listing, std::span<const Decision> decisions) const {
  if (empty()) return 0;
  std::size_t changed = 0;
  std::size_t confirmed = 0;
  std::size_t rejected = 0;
  std::vector<std::string> edited;
  std::vector<std::string> replaced;
  listing.keep_if([&](std::size_t position) {
    Sample& sample = listing.samples[position];
    const auto [correction, state] = decisions[position];
    if (state == State::label_edited) edited.push_back(sample.place().text());
    if (state == State::image_changed) replaced.push_back(sample.image());
    if (state != State::holds) return true;
    if (correction->action == Action::reject) {
      ++rejected;
      return false;
    }
    ++(trim(sample.label) == correction->text ? confirmed : changed);
    sample.label = correction->text;
    return true;
  });

  const std::size_t applied = changed + confirmed + rejected;
  if (applied > 0) {
    log_.info("{}: applied {} correction(s): {} new or changed, {} confirmed, {} rejected",
              fmt::join(files_, ", "), applied, changed, confirmed, rejected);
  }
  for (const auto& [lines, cause] : {std::pair(&edited, "label(s) were edited"),
                                     std::pair(&replaced, "image(s) were changed")}) {
    if (lines->empty()) continue;
    log_.warn(
        "{} {} after their review, so their corrections are not applied; the first is {}\n  crnn "
        "review shows them again",
        lines->size(), cause, lines->front());
  }
  warn_of_lost_images(applied);
  return applied;
}

}  // namespace crnn::data
