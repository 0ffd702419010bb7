; RUN: llc-22 -mtriple=aarch64 -mattr=+fullfp16 < %s
; A miscompile in 16, 19, 22: A select of a half below zero becomes fminnm, which keeps -0.0.
; Tracker: https://github.com/llvm/llvm-project/issues/93414
define half @f(half %x) {
  %negative = fcmp olt half %x, 0.0
  %least = select i1 %negative, half %x, half 0.0
  br label %exit
exit:
  ret half %least
}
