; RUN: opt-22 -passes=tailcallelim < %s
; A crash in 19, 22: An accumulating smax gives a phi whose operands have the wrong type.
; Tracker: https://github.com/llvm/llvm-project/pull/208367
define <4 x i8> @f2258.1(i32 %a0, <4 x i8> %a1, <4 x i8> %a2) {
  %v0 = call <4 x i8> @f2258.1(i32 %a0, <4 x i8> %a1, <4 x i8> %a2)
  %v1 = call <4 x i8> @llvm.smax.v4i8(<4 x i8> %v0, <4 x i8> %a2)
  ret <4 x i8> %v1
}

declare <4 x i8> @llvm.smax.v4i8(<4 x i8>, <4 x i8>)
