; RUN: llc-22 -mtriple=aarch64 < %s
; A crash in 16, 19, 22: Segmentation fault on a vector of three floats that follows two of six among the arguments.
; Tracker: https://github.com/llvm/llvm-project/issues/198107
define <3 x float> @f(<6 x float> %a, <6 x float> %b, <3 x float> %c) {
  ret <3 x float> %c
}
