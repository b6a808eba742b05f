// Reads line images through the library alone: read_line MODEL IMAGE...

#include <iostream>

#include "data/base/file.h"
#include "model/backends/cpu/backend.h"
#include "model/read/open_model.h"
#include "model/read/reader.h"

int main(int argc, char** argv) try {
  namespace model = crnn::model;
  if (argc < 2) throw std::invalid_argument("usage: read_line MODEL IMAGE...");
  const model::Model opened = model::open_readable_model({argv[1]});
  const model::Reader reader(opened.spec, model::cpu_backend(opened, /*threads=*/1));
  for (const char* path : std::span(argv + 2, argv + argc)) {
    const std::vector lines = {reader.prepare(crnn::data::read_file(path), path)};
    std::cout << crnn::data::to_utf8(reader.read(lines).front().text) << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
