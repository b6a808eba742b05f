#include "app/pages/predict_pages.h"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "app/pages/page_keys.h"
#include "app/pages/page_output.h"
#include "app/report/page_picture.h"
#include "data/image/codecs/encode.h"
#include "data/page/formats/find_documents.h"
#include "data/system/input_error.h"
#include "model/distributed/gather.h"
#include "model/read/legibility.h"

namespace crnn::app {

namespace fs = std::filesystem;
namespace {

using data::Document;
using model::PageOfDocument;

/// An output that is still to be written.
struct Task {
  const Output* output;
  std::vector<std::uint64_t> saved;  ///< For each page, the key of its saved result, or 0.
};

/// Leaves out the finished outputs, and finds what is saved of the others.
std::vector<Task> resume(const std::vector<Output>& outputs, const PageJob& job,
                         const Destination& destination, const PageKeys& keys) {
  std::vector<Task> tasks;
  std::map<const Document*, std::size_t> unread;  // Pages, for each input.
  std::size_t outdated = 0;
  for (const Output& output : outputs) {
    const fs::path& path = output.file.path;
    std::vector<std::uint64_t> own(output.pages.size());
    if (data::has_receipt(path) || fs::exists(journal_path(path))) {
      own = data::parallel_map(own.size(), job.reading.threads, [&](std::size_t i) {
        const std::uint64_t key = keys.of(output.pages[i]);
        const fs::path picture = destination.picture(output.pages[i]);
        return picture.empty() || data::is_finished(picture, key) ? key : 0;
      });
    }
    for (const PageOfDocument& page : output.pages) unread.try_emplace(page.document);
    const fs::path image =
        output.pages.empty() ? fs::path() : destination.image(output.pages.front());
    if (data::is_finished(
            path, std::accumulate(own.begin(), own.end(), std::uint64_t{1}, data::job_with))) {
      if (!image.empty() && !fs::exists(image))
        write_page_image(output.pages.front(), destination, output);
      continue;
    }
    const SavedParts parts(path);
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (!parts.contains(own[i])) own[i] = 0;
      if (own[i] == 0) ++unread[output.pages[i].document];
    }

    outdated += fs::exists(path) ? 1 : 0;
    tasks.push_back({&output, std::move(own)});
  }
  std::size_t saved_pages = 0;
  for (const auto& [document, count] : unread)
    saved_pages += count > 0 && count < document->pages ? document->pages - count : 0;
  job.reading.log.info("going on after {} finished inputs{}",
                       std::ranges::count(unread | std::views::values, 0U),
                       saved_pages > 0 ? fmt::format(" and {} more page(s)", saved_pages) : "");
  if (outdated > 0)
    job.reading.log.info(
        "{} output(s) do not match these inputs, corrections, model and settings, and are written "
        "again",
        outdated);
  return tasks;
}

/// Reads pages on all the ranks, and gives their results in order.
class PageResults {
 public:
  PageResults(std::vector<PageOfDocument> pages, const PageJob& job, const Destination& destination,
              const PageKeys& keys, const data::PageLabels& labels, const model::Reader& reader,
              model::Ranks& ranks)
      : pages_(std::move(pages)),
        job_(job),
        destination_(destination),
        keys_(keys),
        ranks_(ranks),
        stream_(shard(), labels, reader, job.reading) {}

  PageResult next() {
    if (ready_.empty()) {
      const std::size_t own = done_ + ranks_.rank();
      PageResult result = own < pages_.size() ? read(pages_[own]) : PageResult();
      for (auto& [key, bytes] :
           model::gather(ranks_, std::pair(result.key, std::move(result.bytes))))
        ready_.push_back({key, std::move(bytes)});
      done_ += ranks_.size();
    }
    PageResult result = std::move(ready_.front());
    ready_.pop_front();
    return result;
  }

  bool are_illegible() const { return legibility_.is_poor(); }

 private:
  std::vector<PageOfDocument> shard() const {
    std::vector<PageOfDocument> own;
    for (std::size_t i = ranks_.rank(); i < pages_.size(); i += ranks_.size())
      own.push_back(pages_[i]);
    return own;
  }

  PageResult read(const PageOfDocument& source) try {
    const model::ReadPage read = stream_.next();
    const std::uint64_t key = keys_.of(source, read.page);
    for (const data::Page::Line& line : read.page.lines) {
      if (!line.is_typed) legibility_.add(data::from_any_bytes(line.text).size(), line.confidence);
    }
    if (const fs::path path = destination_.picture(source); !path.empty()) {
      ResultFile picture(
          {.path = path, .kind = kind_with_extension(".png"), .log = job_.reading.log});
      picture.out() << data::encode_png(draw_lines(read));
      picture.commit(key);
    }
    return {key, result_of(source, read.page, job_, destination_)};
  } catch (const InputError& error) {
    return {0, error.what()};
  }

  std::vector<PageOfDocument> pages_;
  const PageJob& job_;
  const Destination& destination_;
  const PageKeys& keys_;
  model::Ranks& ranks_;
  model::PageStream stream_;
  std::deque<PageResult> ready_;
  std::size_t done_ = 0;
  model::Legibility legibility_;
};

/// Logs each error once, and counts the inputs that have one.
class Failures {
 public:
  explicit Failures(Log log) : log_(std::move(log)) {}

  void add(const Document* document, const std::string& error) {
    documents_.insert(document);
    if (std::exchange(last_, error) != error) log_.error("{}", error);
  }

  int exit_code() const {
    if (documents_.empty()) return 0;
    log_.error("{} input(s) could not be read", documents_.size());
    return 1;
  }

 private:
  Log log_;
  std::set<const Document*> documents_;
  std::string last_;
};

/// `file` is null if it could not be opened. The task's results are taken even then.
void write_output(const Task& task, PageOutput* file, PageResults& results, Failures& failures) {
  const std::vector<PageOfDocument>& pages = task.output->pages;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    const Document& document = *pages[i].document;
    const bool is_saved = task.saved[i] != 0;
    PageResult result = document.pages == 0 ? PageResult{0, document.error}
                        : is_saved          ? PageResult()
                                            : results.next();
    if (file == nullptr) continue;
    if (is_saved) result = {task.saved[i], file->file().saved().read(task.saved[i])};
    try {
      if (result.key == 0) throw InputError(result.bytes);
      file->add(pages[i], result);
    } catch (const InputError& error) {
      failures.add(&document, error.what());
      file->fail(pages[i], error.what());
    }
  }
  try {
    if (file != nullptr) file->finish();
  } catch (const InputError& error) {
    failures.add(pages.front().document, error.what());
  }
}

/// The leader's choice of pages, on every rank.
std::vector<PageOfDocument> pages_to_read(const std::vector<Task>& tasks,
                                          const std::vector<Document>& documents,
                                          model::Ranks& ranks) {
  std::vector<std::pair<std::size_t, std::size_t>> numbers;
  for (const auto& [output, saved] : tasks) {
    for (std::size_t i = 0; i < saved.size(); ++i) {
      const auto [document, index] = output->pages[i];
      if (saved[i] == 0 && document->pages > 0)
        numbers.emplace_back(document - documents.data(), index);
    }
  }
  numbers = model::gather(ranks, numbers).front();
  std::vector<PageOfDocument> pages;
  pages.reserve(numbers.size());
  for (const auto& [document, index] : numbers) pages.push_back({&documents.at(document), index});
  return pages;
}

}  // namespace

int predict_pages(const PageJob& job, const model::Reader& reader, model::Ranks& ranks) {
  const Log& log = job.reading.log;
  const std::vector<Document> documents =
      data::list_documents(job.inputs, {job.images_are_pages, job.labels.encoding, log},
                           [&](const std::string& file) { return is_earlier_output(job, file); });
  if (documents.empty()) return 0;
  const Destination destination(job, documents);
  // Fails early if this build lacks the format's writer.
  writer_for(destination.format());
  const data::PageLabels labels(job.inputs, documents, job.labels);
  const PageKeys keys(job, destination, labels);
  const std::vector<Output> outputs = destination.outputs();

  // One file for many inputs cannot be written without them all, and that is best said at once.
  Failures failures(log);
  const bool needs_all = !destination.is_folder() && !record_format(destination.format()) &&
                         !(job.output.empty() && destination.format() == PageFormat::txt);
  const auto is_unreadable = [](const Document& document) { return document.pages == 0; };
  if (needs_all && std::ranges::any_of(documents, is_unreadable)) {
    if (!ranks.leads()) return 0;
    for (const Document& document : documents | std::views::filter(is_unreadable))
      failures.add(&document, document.error);
    return failures.exit_code();
  }

  std::vector<Task> tasks;
  std::optional<PageOutput> file;
  if (ranks.leads()) {
    if (job.resume) {
      tasks = resume(outputs, job, destination, keys);
    } else {
      for (const Output& output : outputs)
        tasks.push_back({&output, std::vector<std::uint64_t>(output.pages.size())});
    }
    for (const Task& task : tasks) destination.protect_inputs(*task.output);
    if (!destination.is_folder() && !tasks.empty()) file.emplace(outputs.front(), job, destination);
    destination.create_folders();
    destination.remove_lost_pages();
  }
  const std::vector<PageOfDocument> due = pages_to_read(tasks, documents, ranks);
  PageResults results(due, job, destination, keys, labels, reader, ranks);
  for (std::size_t i = 0; !ranks.leads() && i < due.size(); ++i) results.next();

  for (const Task& task : tasks) {
    try {
      if (!file) file.emplace(*task.output, job, destination);
    } catch (const InputError& error) {
      failures.add(task.output->pages.front().document, error.what());
    }
    write_output(task, file ? &*file : nullptr, results, failures);
    file.reset();
  }
  if (results.are_illegible()) log.warn("{}", model::kIllegibleAdvice);
  return failures.exit_code();
}

}  // namespace crnn::app
