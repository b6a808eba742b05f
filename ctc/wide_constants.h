// Both devices hold a probability as mantissa * 2^exponent, two floats called a wide number.
//
// The exponent is a whole number kept in a float. It is exact down to -2^24, loses precision
// gradually rather than wrapping beyond that (logits masked with -1e9), and is -inf for zero.
#pragma once

#include <cstdint>

namespace crnn::ctc {

inline constexpr double kLn2 = 0.6931471805599453;
inline constexpr float kLog2E = 1.44269504F;
// ln 2 in two parts. The first has nine bits, so that its product with an exponent is exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = static_cast<float>(kLn2 - kLn2High);

inline constexpr int kMantissaBits = 23;
inline constexpr std::uint32_t kMantissaMask = 0x007FFFFF;
inline constexpr std::uint32_t kBitsOfOne = 0x3F800000;
inline constexpr float kExponentBias = 127;
// Adding this to a small whole number k leaves k + 127 in the low bits, from where one shift
// makes it 2^k. At k = -127 that gives exactly 0.
inline constexpr float kExponentShifter = 0x1.8p23F + kExponentBias;

}  // namespace crnn::ctc
