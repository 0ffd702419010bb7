; RUN: opt-22 -passes=loop-reduce < %s
; A miscompile in 16, 19, 22: The last value of an induction becomes its step times a count that may be zero, and the step may be poison.
; Tracker: none found
define i8 @f(i8 %a0, i8 %a1) {
bb0:
  br label %bb2

bb1:
  ret i8 %v1

bb2:
  %v0 = phi i8 [ 0, %bb0 ], [ %v4, %bb2 ]
  %v1 = phi i8 [ 0, %bb0 ], [ %v3, %bb2 ]
  %v2 = icmp sge i8 %v0, %a0
  %v3 = add i8 %v1, %a1
  %v4 = add i8 %v0, 1
  br i1 %v2, label %bb1, label %bb2
}
