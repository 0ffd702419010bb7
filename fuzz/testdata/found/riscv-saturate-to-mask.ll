; RUN: llc-22 -mtriple=riscv64-linux-gnu -mattr=+v < %s
; A hang in 22: Legalizing an fptoui.sat to i1 lanes goes on until memory runs out.
; Tracker: none found
define <2 x i1> @f(<2 x double> %a0) {
  %v0 = call <2 x i1> @llvm.fptoui.sat.v2i1.v2f64(<2 x double> %a0)
  ret <2 x i1> %v0
}

declare <2 x i1> @llvm.fptoui.sat.v2i1.v2f64(<2 x double>)
