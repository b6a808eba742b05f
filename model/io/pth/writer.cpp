#include "model/io/pth/writer.h"

#include <limits>
#include <stdexcept>

#include "model/io/pth/globals.h"
#include "model/io/pth/opcodes.h"
#include "model/io/pth/zip_archive.h"

namespace crnn::model {
namespace {

using pth::Op;

/// Writes protocol 2, the only one that `weights_only=True` reads in full.
class StateDictWriter {
 public:
  StateDictWriter() {
    put(Op::proto);
    pickle_ += '\x02';
    put_ordered_dict();
    put(Op::mark);
  }

  /// `bytes` must outlive the writer.
  void add(const std::string& name, std::string_view storage_class, const Shape& shape,
           std::string_view bytes) {
    Shape strides(shape.size());
    std::int64_t count = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      strides[axis] = count;
      count *= shape[axis];
    }
    const std::string key = std::to_string(storages_.size());
    storages_.push_back({"archive/data/" + key, bytes});

    put_text(name);
    put_global(pth::kRebuildTensor);
    put(Op::mark);
    put_storage(storage_class, key, count);
    put_integer(0);  // The offset.
    put_sizes(shape);
    put_sizes(strides);
    put(Op::newfalse);   // requires_grad.
    put_ordered_dict();  // The hooks.
    put(Op::tuple);
    put(Op::reduce);
  }

  std::string finish() {
    put(Op::setitems);
    put(Op::stop);
    std::vector<pth::ZipRecord> records = {
        {"archive/data.pkl", pickle_}, {"archive/byteorder", "little"}, {"archive/version", "3\n"}};
    records.insert(records.end(), storages_.begin(), storages_.end());
    return pth::encode_zip(records);
  }

 private:
  void put(Op op) { pickle_ += static_cast<char>(op); }

  void put_int32(std::int64_t value) {
    if (value > std::numeric_limits<std::int32_t>::max()) {
      throw std::length_error("a tensor is too large for a .pth file");
    }
    for (int shift = 0; shift < 32; shift += 8) pickle_ += static_cast<char>(value >> shift);
  }

  void put_integer(std::int64_t value) {
    put(Op::binint);
    put_int32(value);
  }

  void put_text(std::string_view text) {
    put(Op::binunicode);
    put_int32(std::ssize(text));
    pickle_ += text;
  }

  void put_global(std::string_view full_name) {
    std::string lines = std::string(full_name) + '\n';
    lines[lines.rfind('.')] = '\n';
    put(Op::global);
    pickle_ += lines;
  }

  void put_ordered_dict() {
    put_global(pth::kOrderedDict);
    put(Op::empty_tuple);
    put(Op::reduce);
  }

  void put_sizes(const Shape& sizes) {
    put(Op::mark);
    for (const std::int64_t size : sizes) put_integer(size);
    put(Op::tuple);
  }

  void put_storage(std::string_view storage_class, const std::string& key, std::int64_t count) {
    put(Op::mark);
    put_text("storage");
    put_global(storage_class);
    put_text(key);
    put_text("cpu");
    put_integer(count);
    put(Op::tuple);
    put(Op::binpersid);
  }

  std::string pickle_;
  std::vector<pth::ZipRecord> storages_;
};

}  // namespace

std::string encode_pth(const Weights& weights) {
  constexpr std::string_view kLastStatistic = ".running_var";
  constexpr std::string_view kZeroInt64("\0\0\0\0\0\0\0\0", 8);
  StateDictWriter writer;
  for (const auto& [name, array] : weights) {
    const std::string key = "module." + name;
    const auto* bytes = reinterpret_cast<const char*>(array.values.data());
    writer.add(key, "torch.FloatStorage", array.shape,
               {bytes, array.values.size() * sizeof(float)});
    if (name.ends_with(kLastStatistic)) {
      const std::string norm = key.substr(0, key.size() - kLastStatistic.size());
      writer.add(norm + ".num_batches_tracked", "torch.LongStorage", {}, kZeroInt64);
    }
  }
  return writer.finish();
}

}  // namespace crnn::model
