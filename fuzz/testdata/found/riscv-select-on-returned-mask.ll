; RUN: llc-22 -mtriple=riscv64 -mattr=+v < %s
; A crash in 22: A select is folded into an instruction above the call that returns its mask, and the register coalescer dies.
; Tracker: https://github.com/llvm/llvm-project/pull/181664
define <4 x i32> @f() {
  %mask = call <4 x i1> @g()
  %chosen = select <4 x i1> %mask, <4 x i32> <i32 -4096, i32 4128, i32 3, i32 -1386585499>, <4 x i32> <i32 0, i32 262143, i32 -32768, i32 0>
  ret <4 x i32> %chosen
}

declare <4 x i1> @g()
