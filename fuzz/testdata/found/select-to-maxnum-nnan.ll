; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: A select becomes maxnum, whose nnan also covers the arm not taken.
; Tracker: https://github.com/llvm/llvm-project/pull/117977
define float @f(float %a0, float %a1) {
  %v0 = fcmp oge float %a0, %a1
  %v1 = select nnan nsz i1 %v0, float %a0, float %a1
  ret float %v1
}
