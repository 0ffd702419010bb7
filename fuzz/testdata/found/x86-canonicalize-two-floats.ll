; RUN: llc-22 -mtriple=x86_64 -mcpu=x86-64-v4 < %s
; A crash in 16, 19, 22: Instruction selection fails on llvm.canonicalize of two floats.
; Tracker: like https://github.com/llvm/llvm-project/issues/60324
define <2 x float> @f(<2 x float> %a0) {
  %v0 = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %a0)
  ret <2 x float> %v0
}

declare <2 x float> @llvm.canonicalize.v2f32(<2 x float>)
