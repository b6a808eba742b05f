#pragma once

namespace crnn::ctc {

// As in PyTorch: `mean` divides each loss by its target length (at least 1), then averages.
enum class Reduction { none, sum, mean };

}  // namespace crnn::ctc
