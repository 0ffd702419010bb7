; RUN: opt-22 -mtriple=amdgcn-- '-passes=print<uniformity>' < %s
; A miscompile in 16, 19, 22: A phi after a loop with a uniform and a divergent exit is called uniform.
; Tracker: https://github.com/llvm/llvm-project/pull/216296
define void @f(i1 %a0) {
bb0:
  br label %bb1

bb1:
  %v0 = phi i8 [ 0, %bb0 ], [ 1, %bb3 ]
  %v1 = icmp ugt i8 %v0, 0
  br i1 %v1, label %bb2, label %bb3

bb2:
  %v2 = phi i8 [ 1, %bb1 ], [ 0, %bb3 ]
  ret void

bb3:
  br i1 %a0, label %bb1, label %bb2
}
