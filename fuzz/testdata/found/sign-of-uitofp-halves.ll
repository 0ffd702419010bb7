; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: The sign of a float is taken for the sign of each of its halves.
; Tracker: like https://github.com/llvm/llvm-project/issues/55516
define <6 x i1> @f(<3 x i16> %a0) {
  %v0 = uitofp <3 x i16> %a0 to <3 x float>
  %v1 = bitcast <3 x float> %v0 to <6 x i16>
  %v2 = icmp slt <6 x i16> %v1, zeroinitializer
  ret <6 x i1> %v2
}
