; RUN: opt-16 -passes=instcombine < %s
; A crash in 16: Turning exp2 into ldexp extends a vector to a scalar.
; Tracker: https://github.com/llvm/llvm-project/issues/60605
define <2 x float> @f(<2 x i8> %a0) {
  %v0 = uitofp <2 x i8> %a0 to <2 x float>
  %v1 = call <2 x float> @llvm.exp2.v2f32(<2 x float> %v0)
  ret <2 x float> %v1
}

declare <2 x float> @llvm.exp2.v2f32(<2 x float>)
