; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: A narrowed select keeps ninf, although narrowing may overflow.
; Tracker: like https://github.com/llvm/llvm-project/pull/118808
define float @f(float %a0, i1 %a1, double %a2) {
  %v0 = fpext float %a0 to double
  %v1 = select ninf i1 %a1, double %a2, double %v0
  %v2 = fptrunc double %v1 to float
  ret float %v2
}
