#include "model/io/pth/reader.h"

#include <map>

#include "model/io/pth/state_dict.h"
#include "model/io/pth/zip_archive.h"

namespace crnn::model {
namespace pth {
namespace {

bool is_zip(std::string_view bytes) {
  return bytes.starts_with("PK\x03\x04");
}

/// The older container opens with a pickle of this number, after a header of up to 13 bytes.
bool is_legacy(std::string_view bytes) {
  constexpr std::string_view kMagic = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
  return bytes.starts_with('\x80') &&
         bytes.substr(0, 13 + kMagic.size()).find(kMagic) != std::string_view::npos;
}

/// The folder, with its slash, that holds every record.
std::string checkpoint_folder(const ZipReader& archive) {
  const std::string first = archive.first_name();
  std::string folder = first.substr(0, first.find('/') + 1);
  if (archive.contains(folder + "constants.pkl")) {
    throw InputError("it is a TorchScript program, not a state dict",
                     "if you trust the file, save its weights in Python: "
                     "torch.save(torch.jit.load(PATH).state_dict(), NEW_PATH)");
  }
  if (!archive.contains(folder + "data.pkl")) {
    throw InputError("it is a zip archive that starts with " + quote(first) + ", not a checkpoint",
                     "unzip it, and use the .pth file inside");
  }
  return folder;
}

Weights parse_zip(std::string_view bytes, Budget& budget) {
  const ZipReader archive(bytes);
  const std::string folder = checkpoint_folder(archive);
  if (archive.contains(folder + "byteorder") &&
      archive.read(folder + "byteorder", budget) != "little") {
    throw InputError("it was not saved in little-endian byte order",
                     "load it and save it again with PyTorch on this machine");
  }
  const std::string pickled = archive.read(folder + "data.pkl", budget);
  ByteReader reader(pickled);
  const Pickle pickle(reader);

  // On demand, so that an optimiser's state is never unpacked.
  std::map<std::string_view, std::string> storages;
  const auto storage_bytes = [&](std::string_view key) -> std::string_view {
    const auto [storage, is_new] = storages.try_emplace(key);
    if (is_new) storage->second = archive.read(folder + "data/" + std::string(key), budget);
    return storage->second;
  };
  return read_state_dict(pickle.root(), storage_bytes, budget);
}

/// A pickled list of keys, then each one's element count and bytes. Only `object` knows the types.
std::map<std::string_view, std::string_view> read_legacy_storages(ByteReader& reader,
                                                                  const Pickle& object) {
  std::map<std::string_view, Storage> declared;
  for (const Value& value : object.values()) {
    if (value.kind != Kind::persistent) continue;
    const Storage storage = as_storage(value);
    declared.emplace(storage.key, storage);
  }
  const Pickle keys(reader);
  std::map<std::string_view, std::string_view> storages;
  for (const Value* key : keys.root().items) {
    const auto found = declared.find(key->text);
    if (found == declared.end() || reader.number<std::int64_t>() != found->second.count) {
      damaged("storage " + quote(key->text) + " does not match its description");
    }
    storages.emplace(key->text, reader.take(found->second.bytes()));
  }
  if (!reader.at_end()) damaged("more bytes follow its last storage");
  return storages;
}

Weights parse_legacy(std::string_view bytes, Budget& budget) {
  constexpr std::int64_t kVersion = 1001;
  ByteReader reader(bytes);
  const Pickle magic(reader);
  if (Pickle(reader).root().integer != kVersion) damaged("its format version is unknown");
  const Pickle writer_platform(reader);  // Storages are little-endian whatever it says.
  const Pickle object(reader);
  const auto storages = read_legacy_storages(reader, object);
  const auto storage_bytes = [&](std::string_view key) {
    const auto found = storages.find(key);
    if (found == storages.end()) damaged("storage " + quote(key) + " is missing");
    return found->second;
  };
  return read_state_dict(object.root(), storage_bytes, budget);
}

}  // namespace
}  // namespace pth

bool looks_like_pth(std::string_view bytes) {
  return pth::is_zip(bytes) || pth::is_legacy(bytes);
}

Weights parse_pth(std::string_view bytes, const std::string& source) {
  if (!looks_like_pth(bytes)) {
    throw InputError(source + ": not a PyTorch checkpoint", "give a file written by torch.save");
  }
  try {
    pth::Budget budget(bytes.size());
    return pth::is_zip(bytes) ? pth::parse_zip(bytes, budget) : pth::parse_legacy(bytes, budget);
  } catch (const InputError& error) {
    throw InputError(source + ": " + error.what());
  }
}

}  // namespace crnn::model
