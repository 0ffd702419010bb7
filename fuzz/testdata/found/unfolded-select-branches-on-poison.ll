; RUN: opt-22 -passes=jump-threading < %s
; A miscompile in 16, 19, 22: A select becomes a branch on a condition that may be poison.
; Tracker: https://github.com/llvm/llvm-project/pull/199408
define void @f(i1 %a0, i8 %a1, i1 %a2, i8 %a3) {
bb0:
  br i1 %a0, label %bb1, label %bb2

bb1:
  %v0 = phi i8 [ 0, %bb0 ], [ %v3, %bb2 ]
  %v1 = icmp ult i8 %v0, 0
  %v2 = select i1 %v1, i8 %a1, i8 0
  ret void

bb2:
  %v3 = select i1 %a2, i8 %a3, i8 0
  br label %bb1
}
