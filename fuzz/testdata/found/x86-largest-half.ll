; RUN: llc-22 -mtriple=x86_64 -mattr=+avx512fp16 < %s
; A crash in 22: The largest of 32 halves cannot be selected without AVX-512VL.
; Tracker: like https://github.com/llvm/llvm-project/pull/143100
define half @f(<32 x half> %x) {
  %largest = call nnan half @llvm.vector.reduce.fmax.v32f16(<32 x half> %x)
  ret half %largest
}

declare half @llvm.vector.reduce.fmax.v32f16(<32 x half>)
