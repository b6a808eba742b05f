#pragma once

namespace crnn::app {

/// Keeps the command line, for `hand_over`.
void remember_arguments(char** argv);

/// Replaces this process with the program that has LibTorch, on the same command line.
[[noreturn]] void hand_over();

}  // namespace crnn::app
