; RUN: opt-22 -passes=correlated-propagation < %s
; A miscompile in 19, 22: What a select knows of one lane is applied to another, across a shuffle.
; Tracker: https://github.com/llvm/llvm-project/pull/207711
define <2 x i8> @f(<2 x i8> noundef %a0, <2 x i8> %a1) {
  %v0 = icmp eq <2 x i8> %a0, zeroinitializer
  %v1 = call <2 x i8> @llvm.smin.v2i8(<2 x i8> %a0, <2 x i8> zeroinitializer)
  %v2 = shufflevector <2 x i8> %v1, <2 x i8> %a1, <2 x i32> <i32 0, i32 0>
  %v3 = select <2 x i1> %v0, <2 x i8> %v2, <2 x i8> zeroinitializer
  ret <2 x i8> %v3
}

declare <2 x i8> @llvm.smin.v2i8(<2 x i8>, <2 x i8>)
