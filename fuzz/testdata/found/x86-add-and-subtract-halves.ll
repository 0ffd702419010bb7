; RUN: llc-22 -mtriple=x86_64 -mattr=+avx512fp16 < %s
; A crash in 22: A product that is added in one lane and subtracted in the next cannot be selected without AVX-512VL.
; Tracker: like https://github.com/llvm/llvm-project/pull/143100
define <8 x half> @butterfly(<8 x half> %a, <8 x half> %b, <8 x half> %c) {
  %product = fmul contract <8 x half> %a, %b
  %less = fsub contract <8 x half> %product, %c
  %more = fadd contract <8 x half> %product, %c
  %mixed = shufflevector <8 x half> %less, <8 x half> %more, <8 x i32> <i32 0, i32 9, i32 2, i32 11, i32 4, i32 13, i32 6, i32 15>
  ret <8 x half> %mixed
}
