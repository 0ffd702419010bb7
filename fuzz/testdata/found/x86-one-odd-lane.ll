; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 16, 19, 22: An argument of one narrow lane is used without being extended; RISC-V does the same.
; Tracker: none found
define <1 x i2> @f(<1 x i2> %a0) {
  %v0 = call <1 x i2> @llvm.smin.v1i2(<1 x i2> %a0, <1 x i2> zeroinitializer)
  ret <1 x i2> %v0
}

declare <1 x i2> @llvm.smin.v1i2(<1 x i2>, <1 x i2>)
