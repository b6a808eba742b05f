#include "app/report/html.h"

#include <fmt/format.h>
#include <yaml-cpp/binary.h>

#include "data/image/codecs/encode.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

namespace crnn::app {
namespace {

constexpr const char* kHead = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><title>crnn report</title><style>
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; overflow-wrap: anywhere } h2 { font-size: 1.1em; margin-top: 1.6em }
.row { display: flex; flex-wrap: wrap; gap: 0 3em } .row > * { flex: 1 1 22em; max-width: 32em }
svg text { font-size: 12px; fill: #666 } svg .title { font-size: 14px; font-weight: bold; fill: #222 }
.grid { stroke: #ddd } polyline { fill: none; stroke: #1f63b5; stroke-width: 2 } circle { fill: #1f63b5 }
table { border-collapse: collapse; width: 100% } td, th { padding: .1em .6em; border-bottom: 1px solid #eee; text-align: left }
small { color: #666; overflow-wrap: anywhere }
.line { border-top: 1px solid #ddd; padding: .6em 0 } .line img { display: block; max-height: 48px; max-width: 100% }
.text { font-size: 1.35em; white-space: pre-wrap } .line b { display: inline-block; width: 3.5em; color: #666; font-weight: normal }
.label mark { background: #b7ebc0 } .read mark { background: #ffc4c0 }
</style></head><body>
)";

}  // namespace

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char c : data::printable(text)) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    markup += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return markup;
}

std::string picture(const data::Image& pixels, std::string_view description) {
  const std::string png = data::encode_png(pixels);
  const std::string base64 =
      YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(png.data()), png.size());
  return fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", escaped(description),
                     base64);
}

std::string html_page(std::string_view title, std::string_view body) {
  return fmt::format("{}<h1><bdi>{}</bdi></h1>{}</body></html>\n", kHead, escaped(title), body);
}

data::OutputFile open_page(const std::filesystem::path& file, const Log& log) {
  if (!data::has_extension(file.string(), {".html"})) {
    throw InputError(file.string() + ": the report is a web page", "end its name in .html");
  }
  return {file, data::marked_output("<title>crnn report</title>", ".html"), log};
}

}  // namespace crnn::app
