; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A select moves into an fadd, whose nnan then covers both arms.
; Tracker: https://github.com/llvm/llvm-project/issues/59451
define double @f(double %a0, double %a1, i1 %a2) {
  %v0 = fadd nnan double %a0, %a1
  %v1 = select i1 %a2, double %a0, double %v0
  ret double %v1
}
