; RUN: opt-22 -passes=instcombine < %s
; A hang in 16, 19, 22: The freeze of an invoke is sunk to its user and hoisted back.
; Tracker: https://github.com/llvm/llvm-project/issues/219102
define i32 @f(i32 %a0, ptr %a1, i1 %a2) personality ptr @source.i32 {
bb0:
  %v0 = invoke i32 @source.i32()
          to label %bb1 unwind label %bb2

bb1:
  %v1 = phi i32 [ %v0, %bb0 ], [ %a0, %bb1 ]
  %v2 = freeze i32 %v0
  store i32 %v1, ptr %a1
  br i1 %a2, label %bb1, label %bb3

bb2:
  %v3 = landingpad { ptr, i32 } cleanup
  ret i32 0

bb3:
  ret i32 %v2
}

declare i32 @source.i32()
