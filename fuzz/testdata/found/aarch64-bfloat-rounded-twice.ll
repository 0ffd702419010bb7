; RUN: llc-22 -mtriple=aarch64 < %s
; A miscompile in 19, 22: Wide integers are converted to bfloat by way of float, and are rounded twice.
; Tracker: https://github.com/llvm/llvm-project/pull/210207
define <3 x bfloat> @convert(<3 x i64> %x) {
  %near.tie = or <3 x i64> %x, <i64 -36028797018963970, i64 0, i64 0>
  %y = uitofp <3 x i64> %near.tie to <3 x bfloat>
  ret <3 x bfloat> %y
}
