; RUN: llc-22 -mtriple=riscv64 -mattr=+v < %s
; A crash in 19, 22: Segmentation fault on legalizing ldexp of two halves.
; Tracker: like https://github.com/llvm/llvm-project/pull/224809
define <2 x half> @f(<2 x half> %a0, <2 x i8> %a1) {
  %v0 = call <2 x half> @llvm.ldexp.v2f16.v2i8(<2 x half> %a0, <2 x i8> %a1)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.ldexp.v2f16.v2i8(<2 x half>, <2 x i8>)
