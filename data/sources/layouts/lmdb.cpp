// DTRB's database: num-samples, then image-000000001 and label-000000001 and so on. MMOCR also
// writes one with labels alone, each a JSON record that names an image file.

#include <charconv>
#include <csignal>

#include <fmt/format.h>
#include <lmdb.h>
#include <nlohmann/json.hpp>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/row_samples.h"
#include "data/sources/rows/json_row.h"
#include "data/system/file.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

std::string key_of(std::string_view kind, int number) {
  return fmt::format("{}-{:09}", kind, number);
}

/// Runs `probe` in a child process, because LMDB does not validate its pages and crashes on a
/// damaged one. Returns true if the probe succeeds, or if no process can be started.
bool survives(const std::function<bool()>& probe) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    close(STDERR_FILENO);
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(signal, SIG_DFL);
    try {
      _exit(probe() ? 0 : 1);
    } catch (const std::exception&) {
      _exit(1);
    }
  }
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  return status == 0;
}

/// LMDB 1.0 moved the magic number that 0.9 has at byte 16.
void refuse_newer_format(const std::string& file) {
  constexpr std::size_t kNewPlace = 24;
  if (read_head(file).find("\xDE\xC0\xEF\xBE") != kNewPlace) return;
  throw InputError(file + ": this database is in the format of LMDB 1.0, and we read that of 0.9",
                   "convert it with mdb_dump of 1.0 and mdb_load of 0.9, or write it again with "
                   "py-lmdb's lib_version=0");
}

/// A sample's number is the one in its database keys.
class Database final : public Store {
 public:
  explicit Database(std::string file) : file_(std::move(file)) {
    if (MDB_VERSION_MAJOR == 0) refuse_newer_format(file_);
    MDB_env* environment = nullptr;
    check(mdb_env_create(&environment));
    environment_.reset(environment);
    // Writers reserve a map of a terabyte, which would fail under a limit on address space, so the
    // map is sized to the file.
    const std::uintmax_t size = fs::file_size(file_);
    check(size == 0 ? MDB_INVALID : mdb_env_set_mapsize(environment, size));
    check(mdb_env_open(environment, file_.c_str(),
                       MDB_RDONLY | MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOTLS, 0));
    MDB_envinfo info{};
    MDB_stat statistics{};
    check(mdb_env_info(environment, &info));
    check(mdb_env_stat(environment, &statistics));
    entries_ = statistics.ms_entries;
    // Reading a page that the file lacks would kill the process.
    if (info.me_last_pgno >= size / statistics.ms_psize) {
      throw InputError(file_ + ": the database is cut short", "copy or download it again");
    }
    check(mdb_dbi_open(begin().get(), nullptr, 0, &table_));
    if (!survives([&] { return is_sound(size); })) {
      throw InputError(file_ + ": the database is damaged", "copy or download it again");
    }
  }

  std::optional<std::string> get(std::string key) const {
    const Transaction transaction = begin();
    MDB_val wanted{key.size(), key.data()};
    MDB_val value{};
    const int status = mdb_get(transaction.get(), table_, &wanted, &value);
    if (status == MDB_NOTFOUND) return std::nullopt;
    check(status);
    return std::string(static_cast<const char*>(value.mv_data), value.mv_size);
  }

  int count() const {
    const std::string text = get("num-samples").value_or("");
    int count = -1;
    std::from_chars(text.data(), text.data() + text.size(), count);
    if (count < 0 || static_cast<std::size_t>(count) > entries_) {
      throw InputError(fmt::format("{}: num-samples is '{}', in a database of {} entries", file_,
                                   text, entries_),
                       "write it with DTRB's create_lmdb_dataset.py");
    }
    return count;
  }

  Place place(const Sample& sample) const override { return {file_, sample.number}; }
  std::string image_file(const Sample& /*sample*/) const override { return file_; }
  std::string image(const Sample& sample) const override {
    return file_ + "#" + key_of("image", sample.number);
  }
  std::optional<std::string> fetch(const Sample& sample) const override {
    return get(key_of("image", sample.number));
  }

 private:
  using Transaction = std::unique_ptr<MDB_txn, decltype(&mdb_txn_abort)>;

  void check(int status) const {
    if (status != MDB_SUCCESS) throw InputError(file_ + ": " + mdb_strerror(status));
  }

  Transaction begin() const {
    MDB_txn* transaction = nullptr;
    check(mdb_txn_begin(environment_.get(), nullptr, MDB_RDONLY, &transaction));
    return {transaction, mdb_txn_abort};
  }

  /// Looks every key up, and reads the end of its value.
  bool is_sound(std::size_t file_size) const {
    const Transaction transaction = begin();
    MDB_cursor* cursor = nullptr;
    check(mdb_cursor_open(transaction.get(), table_, &cursor));
    MDB_val key{};
    MDB_val value{};
    for (std::size_t seen = 0; seen <= std::min(entries_, file_size); ++seen) {
      const int status = mdb_cursor_get(cursor, &key, &value, MDB_NEXT);
      if (status != MDB_SUCCESS) return status == MDB_NOTFOUND && seen == entries_;
      check(mdb_get(transaction.get(), table_, &key, &value));
      if (value.mv_size > file_size) return false;
      if (value.mv_size > 0)
        (void)static_cast<const volatile char*>(value.mv_data)[value.mv_size - 1];
    }
    return false;
  }

  std::string file_;
  std::unique_ptr<MDB_env, decltype(&mdb_env_close)> environment_{nullptr, mdb_env_close};
  MDB_dbi table_ = 0;
  std::size_t entries_ = 0;
};

LabelRow record_at(const Database& database, int number) {
  const std::string text = database.get(key_of("label", number)).value_or("");
  return JsonRows().row(nlohmann::json::parse(text, nullptr, false), number);
}

void list_database(const std::string& file, const fs::path& folder, const Log& log,
                   Listing& listing) {
  const auto database = std::make_shared<Database>(file);
  const int count = database->count();
  // DTRB counts from 1, and some other writers from 0.
  const int first = database->get(key_of("label", 0)) ? 0 : 1;
  if (!database->get(key_of("image", first)) && !record_at(*database, first).image.empty()) {
    const auto read = [&](const RowSink& sink) {
      for (int i = 0; i < count; ++i) sink(record_at(*database, first + i));
    };
    // The database's folder takes the place of a label file, for finding the images.
    add_rows(fs::path(join_path(fs::absolute(folder), "")).parent_path(), read, log, listing);
    return;
  }
  for (int number = first; number - first < count; ++number) {
    const std::string key = key_of("label", number);
    const std::optional<std::string> bytes = database->get(key);
    if (!bytes) {
      listing.rejected.push_back({{file, number}, Fault::missing_label, "there is no " + key});
    } else if (auto label = try_from_utf8(*bytes)) {
      listing.samples.push_back({database, {}, *std::move(label), number});
    } else {
      listing.rejected.push_back({{file, number}, Fault::unreadable_label, key + " is not UTF-8"});
    }
  }
}

bool recognizes(const fs::path& /*folder*/, const std::string& name) {
  return name == "data.mdb" || name.ends_with(".lmdb");
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  for (const std::string& name : names) {
    list_database(join_path(folder.path, name), folder.path.empty() ? "." : folder.path,
                  options.log, listing);
  }
}

}  // namespace

const Layout kLmdb{"lmdb", Layout::Evidence::proof, recognizes, list};

}  // namespace crnn::data
