; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A remainder of bfloat is narrowed to half.
; Tracker: https://github.com/llvm/llvm-project/pull/82493
define bfloat @f(bfloat %a0) {
  %v0 = fpext bfloat %a0 to float
  %v1 = frem float %v0, 0.000000e+00
  %v2 = fptrunc float %v1 to bfloat
  ret bfloat %v2
}
