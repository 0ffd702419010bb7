; RUN: llc-22 -mtriple=x86_64 < %s
; A hang in 16, 19, 22: The DAG combiner loops on two shifts, one by a constant behind a bitcast.
; Tracker: none found
define i8 @f(i8 %a0) {
  %v0 = lshr i8 %a0, 1
  %v1 = bitcast i8 6 to i8
  %v2 = shl i8 %v0, %v1
  ret i8 %v2
}
