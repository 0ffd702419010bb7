; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: ninf spreads to the lanes that a shuffle passed through.
; Tracker: https://github.com/llvm/llvm-project/pull/201315
define <4 x float> @f(<4 x float> %a0) {
  %v0 = fmul ninf <4 x float> %a0, zeroinitializer
  %v1 = shufflevector <4 x float> %v0, <4 x float> %a0, <4 x i32> <i32 0, i32 5, i32 6, i32 7>
  ret <4 x float> %v1
}
