; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: The uitofp of a negative fptosi is taken for exact.
; Tracker: none found
define double @f(half %a0) {
  %v0 = fptosi half %a0 to i32
  %v1 = uitofp i32 %v0 to float
  %v2 = fpext float %v1 to double
  ret double %v2
}
