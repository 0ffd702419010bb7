; RUN: llc-22 -mtriple=x86_64 -mcpu=x86-64-v4 < %s
; A miscompile in 22: The exponents of an ldexp of halves reach vscalefps without being converted to floats.
; Tracker: https://github.com/llvm/llvm-project/pull/199263
define <2 x half> @f(<2 x half> %x, <2 x i32> %n) {
  %scaled = call <2 x half> @llvm.ldexp.v2f16.v2i32(<2 x half> %x, <2 x i32> %n)
  ret <2 x half> %scaled
}

declare <2 x half> @llvm.ldexp.v2f16.v2i32(<2 x half>, <2 x i32>)
