; RUN: opt-22 -passes=loop-idiom < %s
; A miscompile in 22: A CRC loop becomes a load from a table, at an index that may be poison.
; Tracker: none found
define i8 @f(i8 %a0) {
bb0:
  br label %bb2

bb1:
  ret i8 %v7

bb2:
  %v0 = phi i8 [ 0, %bb0 ], [ %v2, %bb2 ]
  %v1 = phi i8 [ %a0, %bb0 ], [ %v7, %bb2 ]
  %v2 = add i8 %v0, 1
  %v3 = lshr i8 %v1, 1
  %v4 = and i8 %v1, 1
  %v5 = icmp eq i8 %v4, 0
  %v6 = xor i8 %v3, 0
  %v7 = select i1 %v5, i8 %v3, i8 %v6
  %v8 = icmp ult i8 %v0, 7
  br i1 %v8, label %bb2, label %bb1
}
