#pragma once

#include <functional>
#include <vector>

#include "data/page/formats/xml_file.h"
#include "data/page/page.h"

// What the readers of ALTO and PAGE share.

namespace crnn::data {

/// Calls `read` on each TextLine below `page`, in document order. Lines with the same parent
/// element become one block.
std::vector<Page::Line> read_line_elements(const XmlFile& xml, pugi::xml_node page,
                                           const std::function<Page::Line(pugi::xml_node)>& read);

/// The angle in the attribute `name` of the element, or else of its nearest ancestor that has one.
double inherited_angle(pugi::xml_node element, const char* name);

}  // namespace crnn::data
