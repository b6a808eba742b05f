#pragma once

#include <functional>

#include <qpdf/QPDFObjectHandle.hh>

namespace crnn::data {

/// Renderers draw as much of a damaged image as they can, and say nothing. This reads the image's
/// data from its file, and returns a test of whether it is whole. The test no longer needs the
/// file, so any thread may run it.
std::function<bool()> wholeness_test(QPDFObjectHandle image);

}  // namespace crnn::data
