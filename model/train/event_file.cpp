#include "model/train/event_file.h"

#include <bit>
#include <chrono>

#include <fmt/format.h>

#include "data/image/codecs/encode.h"
#include "data/text/unicode.h"

namespace crnn::model {
namespace {

// The numbers of the fields are those of TensorFlow's event.proto and summary.proto.
namespace event {
constexpr int kWallTime = 1, kStep = 2, kFileVersion = 3, kSummary = 5, kSessionLog = 7;
}
namespace value {
constexpr int kTag = 1, kScalar = 2, kImage = 4, kTensor = 8, kMetadata = 9;
}
constexpr int kValueOfSummary = 1;

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

template <typename Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// The bytes, and then their CRC-32C as a TFRecord masks it.
std::string with_checksum(const std::string& bytes) {
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0x82F63B78;
  }
  return bytes + bytes_of<std::uint32_t>(std::rotr(~crc, 15) + 0xA282EAD8);
}

ProtoMessage scalar(const std::string& tag, double number) {
  return ProtoMessage().add(value::kTag, tag).add_real(value::kScalar, static_cast<float>(number));
}

ProtoMessage picture(const std::string& tag, const data::Image& image) {
  return ProtoMessage()
      .add(value::kTag, tag)
      .add(value::kImage, ProtoMessage()
                              .add(1, image.height)
                              .add(2, image.width)
                              .add(3, image.channels)
                              .add(4, data::encode_png(image)));
}

ProtoMessage caption(const std::string& tag, const std::vector<std::string>& lines) {
  // TensorBoard shows Markdown, in which indented lines stay as they are.
  std::string text;
  for (const std::string& line : lines) text += "    " + data::printable(line) + '\n';
  constexpr int kStringType = 7;
  return ProtoMessage()
      .add(value::kTag, tag)
      .add(value::kTensor, ProtoMessage().add(1, kStringType).add(2, ProtoMessage()).add(8, text))
      .add(value::kMetadata, ProtoMessage().add(1, ProtoMessage().add(1, "text")));
}

}  // namespace

EventFile::EventFile(const std::filesystem::path& folder, const Progress& start)
    : path_(folder / fmt::format("events.out.tfevents.{:.3f}.crnn", seconds_since_1970())),
      file_(path_, std::ios::app),
      last_(start) {
  write(0, ProtoMessage().add(event::kFileVersion, "brain.Event:2"));
  // This makes TensorBoard forget what a killed run wrote after its last save.
  constexpr int kStart = 1;
  write(start.step == 0 ? 0 : start.step + 1,
        ProtoMessage().add(event::kSessionLog, ProtoMessage().add(1, kStart)));
}

void EventFile::record(const Metrics& metrics) {
  ProtoMessage summary;
  const auto add = [&](const ProtoMessage& entry) { summary.add(kValueOfSummary, entry); };
  if (metrics.loss) add(scalar("train/loss", *metrics.loss));
  add(scalar("train/lr", metrics.lr));
  if (metrics.step > last_.step && metrics.seconds > last_.seconds) {
    add(scalar("train/lines_per_second", static_cast<double>(metrics.step - last_.step) *
                                             last_.samples_per_step /
                                             (metrics.seconds - last_.seconds)));
  }
  last_.step = metrics.step;
  last_.seconds = metrics.seconds;
  for (const auto& [name, number] : metrics.estimates) add(scalar("val/" + name, number));
  if (metrics.score) {
    for (const auto& [name, number] : metrics.score->values) add(scalar("val/" + name, number));
    for (int number = 0; const Example& example : metrics.score->examples) {
      add(picture(fmt::format("lines/{}", ++number), example.picture));
      add(caption(fmt::format("readings/{}", number), example.caption));
    }
  }
  write(metrics.step, ProtoMessage().add(event::kSummary, summary));
}

void EventFile::write(std::int64_t step, ProtoMessage message) {
  const std::string& bytes =
      message.add_real(event::kWallTime, seconds_since_1970()).add(event::kStep, step).bytes();
  if (!(file_ << with_checksum(bytes_of<std::uint64_t>(bytes.size())) << with_checksum(bytes)
              << std::flush))
    throw std::runtime_error(path_.string() +
                             ": cannot be written\n  check the folder's free space");
}

}  // namespace crnn::model
