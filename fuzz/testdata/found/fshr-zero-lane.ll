; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A funnel shift with zero in one lane is turned round.
; Tracker: https://github.com/llvm/llvm-project/issues/89338
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %a0, <2 x i8> %a1, <2 x i8> <i8 2, i8 0>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
