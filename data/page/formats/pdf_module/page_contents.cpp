#include "data/page/formats/pdf_module/page_contents.h"

#include <array>
#include <set>
#include <stdexcept>
#include <utility>

#include <qpdf/Pl_Discard.hh>
#include <qpdf/Pl_String.hh>
#include <qpdf/QPDF.hh>

namespace crnn::data {
namespace {

using Object = QPDFObjectHandle;
using Token = QPDFTokenizer::Token;

constexpr int kMaxFormDepth = 64;

/// Passes a content stream on with its invisible strings emptied, and notes the XObjects that it
/// draws.
class ContentFilter final : public Object::TokenFilter {
 public:
  ContentFilter(bool starts_invisible, bool all_text)
      : invisible_{starts_invisible}, all_text_(all_text) {}

  /// Each name, and whether text was invisible at that point, which a form inherits.
  std::vector<std::pair<std::string, bool>> drawn;
  bool has_emptied = false;

  void handleToken(const Token& token) override {
    if (token.getType() != QPDFTokenizer::tt_word) return operands_.push_back(token);
    const std::string& name = token.getValue();
    if (name == "q") invisible_.push_back(invisible_.back());
    if (name == "Q" && invisible_.size() > 1) invisible_.pop_back();
    if (name == "Tr") invisible_.back() = last_operand() == "3";
    if (name == "Do") drawn.emplace_back(last_operand(), invisible_.back());
    const bool empties = (all_text_ || invisible_.back()) &&
                         (name == "Tj" || name == "TJ" || name == "'" || name == "\"");
    for (const Token& operand : std::exchange(operands_, {})) {
      empties&& operand.getType() == QPDFTokenizer::tt_string ? write("()") : writeToken(operand);
    }
    has_emptied |= empties;
    writeToken(token);
  }

  void handleEOF() override {
    for (const Token& operand : operands_) writeToken(operand);
  }

 private:
  std::string last_operand() const {
    for (auto token = operands_.rbegin(); token != operands_.rend(); ++token) {
      if (token->getType() != QPDFTokenizer::tt_space &&
          token->getType() != QPDFTokenizer::tt_comment)
        return token->getValue();
    }
    return {};
  }

  std::vector<Token> operands_;
  std::vector<bool> invisible_;  ///< For each level of saved graphics state.
  bool all_text_;
};

struct Walk {
  bool removes_invisible_text;
  bool all_text = false;
  std::vector<Object> images = {};
  std::set<QPDFObjGen> seen = {};

  /// `holder` is a page or a form. A form without resources uses the `inherited` ones.
  void visit(QPDFPageObjectHelper holder, const Object& inherited, bool invisible, int depth) {
    if (depth > kMaxFormDepth) throw std::runtime_error("its forms are nested too deeply");
    Object handle = holder.getObjectHandle();
    for (Object& stream : handle.isStream() ? std::vector{handle} : holder.getPageContents()) {
      Pl_Discard nowhere;
      bool decoded = false;
      if (!stream.pipeStreamData(&nowhere, &decoded, 0, qpdf_dl_specialized,
                                 /*suppress_warnings=*/true))
        throw std::runtime_error("its contents cannot be decoded");
    }
    ContentFilter filter(invisible, all_text);
    std::string filtered;
    Pl_String sink("contents", nullptr, filtered);
    holder.filterContents(&filter, removes_invisible_text ? &sink : nullptr);
    if (removes_invisible_text && filter.has_emptied) {
      handle.isStream()
          ? handle.replaceStreamData(filtered, Object::newNull(), Object::newNull())
          : handle.replaceKey("/Contents", handle.getOwningQPDF()->newStream(filtered));
    }

    Object resources = holder.getAttribute("/Resources", /*copy_if_shared=*/false);
    if (!resources.isDictionary()) resources = inherited;
    Object objects = resources.isDictionary() ? resources.getKey("/XObject") : Object::newNull();
    for (const auto& [name, is_invisible] : filter.drawn) {
      Object object = objects.isDictionary() ? objects.getKey(name) : Object::newNull();
      if (!object.isStream()) throw std::runtime_error("an image or form that it draws is missing");
      if (!seen.insert(object.getObjGen()).second) continue;
      if (object.isFormXObject()) {
        visit(object, resources, is_invisible, depth + 1);
      } else if (object.isImage(/*exclude_imagemask=*/false)) {
        for (Object& image : std::array{object, object.getDict().getKey("/Mask"),
                                        object.getDict().getKey("/SMask")}) {
          if (image.isStream()) images.push_back(image);
        }
      }
    }
  }
};

}  // namespace

std::vector<Object> images_drawn_by(QPDFPageObjectHelper& page) {
  if (Object contents = page.getObjectHandle().getDictAsMap()["/Contents"];
      contents.isIndirect() && contents.isNull()) {
    throw std::runtime_error("its contents are missing");
  }
  Walk walk{/*removes_invisible_text=*/false};
  walk.visit(page, Object::newNull(), false, 0);
  return walk.images;
}

void remove_invisible_text(QPDFPageObjectHelper& page, bool all_text) {
  Walk{/*removes_invisible_text=*/true, all_text}.visit(page, Object::newNull(), false, 0);
}

}  // namespace crnn::data
