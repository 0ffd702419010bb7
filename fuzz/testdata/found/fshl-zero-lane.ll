; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: A funnel shift by zero in one lane becomes a shift by the whole width.
; Tracker: https://github.com/llvm/llvm-project/issues/210605
define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a0, <2 x i8> <i8 0, i8 2>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
