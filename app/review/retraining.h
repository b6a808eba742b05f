#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "app/review/background_job.h"
#include "app/review/book.h"

namespace crnn::app {

/// Trains in the background: the recogniser on the labels, and the line finder on the complete
/// pages. The review takes each new model unless it is worse than its start.
///
/// Every round starts from the original models. The previous round's may have been trained on lines
/// that are now held out.
class Retraining {
 public:
  struct Models {
    std::string recognizer;
    std::string finder;
  };

  struct Options {
    Models start;
    std::vector<std::string> text_settings;  ///< KEY=VALUE, all but `output`.
    std::vector<std::string> finder_settings;
    std::filesystem::path folder;  ///< For the runs.
    std::function<std::shared_ptr<const model::Reader>(const std::string& model)> open_reader;
    std::function<std::shared_ptr<const model::LineFinder>(const std::string& model)> open_finder;
    Log log;
  };

  Retraining(Options options, Review& review, Book& book)
      : options_(std::move(options)),
        review_(review),
        book_(book),
        history_{options_.start},
        job_(options_.log) {}

  /// Does nothing while a round runs. Throws InputError if there is too little to train on.
  void start();
  /// Goes back to the models before the last round that changed them. Throws InputError if there is
  /// none.
  void undo();

  BackgroundJob::Status status() const { return job_.status(); }
  Models models() const;
  bool can_undo() const;

 private:
  struct Round {
    std::filesystem::path folder;
    std::string warnings;
  };

  Round train(const char* name, std::vector<std::string> settings);
  std::string train_recognizer(std::size_t labels, Models& models);
  std::string train_finder(Models& models);
  void use(const Models& before, const Models& now);

  const Options options_;
  Review& review_;
  Book& book_;
  mutable std::mutex mutex_;
  std::vector<Models> history_;  ///< The last is in use.
  BackgroundJob job_;
};

}  // namespace crnn::app
