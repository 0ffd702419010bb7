; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: A zero in a lane that is not selected voids the whole arm of a divisor.
; Tracker: https://github.com/llvm/llvm-project/pull/114280
define <2 x i8> @f(<2 x i1> %a0, <2 x i8> %a1) {
  %v0 = select <2 x i1> %a0, <2 x i8> <i8 0, i8 40>, <2 x i8> <i8 1, i8 1>
  %v1 = udiv <2 x i8> %a1, %v0
  ret <2 x i8> %v1
}
