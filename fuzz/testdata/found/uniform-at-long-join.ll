; RUN: opt-19 -mtriple=amdgcn-- '-passes=print<uniformity>' < %s
; A miscompile in 16, 19: A phi at the join of a divergent branch with long arms is called uniform.
; Tracker: https://github.com/llvm/llvm-project/issues/137277
define void @f(i1 %a0) {
bb0:
  br i1 %a0, label %bb4, label %bb1

bb1:
  br label %bb2

bb2:
  br label %bb3

bb3:
  br label %bb6

bb4:
  br label %bb5

bb5:
  br label %bb6

bb6:
  %v0 = phi i8 [ 0, %bb3 ], [ 1, %bb5 ]
  ret void
}
