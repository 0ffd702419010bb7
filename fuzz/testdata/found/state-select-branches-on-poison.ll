; RUN: opt-22 -passes=dfa-jump-threading < %s
; A miscompile in 19, 22: A select of states becomes a branch on a condition that may be poison.
; Tracker: like https://github.com/llvm/llvm-project/pull/199736
define void @f(i1 %a0) {
bb0:
  %v0 = select i1 %a0, i8 0, i8 0
  br label %bb3

bb1:
  ret void

bb2:
  switch i8 %v1, label %bb3 [
  ]

bb3:
  %v1 = phi i8 [ %v0, %bb0 ], [ 0, %bb2 ]
  br i1 false, label %bb2, label %bb1
}
