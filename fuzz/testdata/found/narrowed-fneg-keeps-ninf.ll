; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: A narrowed fneg keeps ninf, although narrowing may overflow.
; Tracker: https://github.com/llvm/llvm-project/pull/118808
define half @f(float %a0) {
  %v0 = fneg ninf float %a0
  %v1 = fptrunc float %v0 to half
  ret half %v1
}
