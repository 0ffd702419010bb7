; RUN: llc-22 -mtriple=aarch64 < %s
; A crash in 19, 22: A bitcast of two bytes to half cannot be selected.
; Tracker: https://github.com/llvm/llvm-project/pull/178249
define half @f(<2 x i8> %a0) {
  %v0 = bitcast <2 x i8> %a0 to half
  ret half %v0
}
