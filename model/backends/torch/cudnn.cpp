#include "model/backends/torch/cudnn.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/_cudnn_rnn_flatten_weight.h>

namespace crnn::model {

bool cudnn_lstm_supports(at::ScalarType type) {
  return type != at::kBFloat16 || at::detail::getCUDAHooks().supportsBFloat16RNNWithCuDNN();
}

void flatten_lstm_weights(at::TensorList parameters) {
  constexpr int kCudnnLstmMode = 2;
  if (!at::detail::getCUDAHooks().hasCuDNN()) return;
  at::_cudnn_rnn_flatten_weight(parameters, /*weight_stride0=*/4, parameters[0].size(1),
                                kCudnnLstmMode, parameters[1].size(1), /*proj_size=*/0,
                                /*num_layers=*/1, /*batch_first=*/false,
                                /*bidirectional=*/parameters.size() == 8);
}

}  // namespace crnn::model
