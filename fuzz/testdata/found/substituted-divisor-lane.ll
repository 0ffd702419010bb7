; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: A compared constant replaces a divisor, and its zero lane voids the others.
; Tracker: like https://github.com/llvm/llvm-project/pull/114280
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = icmp eq <2 x i8> %a0, <i8 0, i8 2>
  %v1 = udiv <2 x i8> %a1, %a0
  %v2 = select <2 x i1> %v0, <2 x i8> %v1, <2 x i8> zeroinitializer
  ret <2 x i8> %v2
}
