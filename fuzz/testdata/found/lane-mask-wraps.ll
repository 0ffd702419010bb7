; RUN: opt-22 -passes=early-cse < %s
; A miscompile in 16, 19, 22: Folding get.active.lane.mask lets the lane number wrap.
; Tracker: https://github.com/llvm/llvm-project/pull/218646
define <8 x i1> @f() {
  %v0 = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i64(i64 -3, i64 -3)
  ret <8 x i1> %v0
}

declare <8 x i1> @llvm.get.active.lane.mask.v8i1.i64(i64, i64)
