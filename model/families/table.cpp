#include "model/families/table.h"

namespace crnn::model {

// Each is defined in its family's file, such as vgg.cpp.
Network describe_vgg(const Architecture& architecture);
Network describe_resnet(const Architecture& architecture);
Network describe_resvgg(const Architecture& architecture);

std::span<const Family> families() {
  static constexpr Family kTable[] = {
      {"vgg", describe_vgg, 8, "VGG"},
      {"resnet", describe_resnet, 16, "ResNet"},
      {"resvgg", describe_resvgg, 8, "ResVGG"},
  };
  return kTable;
}

}  // namespace crnn::model
