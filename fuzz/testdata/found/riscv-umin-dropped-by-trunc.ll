; RUN: llc-22 -mtriple=riscv64 -mattr=+v < %s
; A miscompile in 22: An unsigned minimum with 1 is dropped before a truncation to i1 lanes.
; Tracker: none found
define <2 x i1> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.umin.v2i8(<2 x i8> %a0, <2 x i8> <i8 1, i8 1>)
  %v1 = trunc <2 x i8> %v0 to <2 x i1>
  ret <2 x i1> %v1
}

declare <2 x i8> @llvm.umin.v2i8(<2 x i8>, <2 x i8>)
