; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: Two divisions become one whose divisor may be poison.
; Tracker: none found
define i8 @f(i8 %a0, i8 %a1, i8 %a2, i1 %a3) {
  %v0 = udiv i8 %a0, %a1
  %v1 = udiv i8 %a0, %a2
  %v2 = select i1 %a3, i8 %v0, i8 %v1
  ret i8 %v2
}
