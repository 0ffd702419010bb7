; RUN: llc-22 -mtriple=mipsel-linux-gnu -mcpu=mips32r6 -mattr=+msa < %s
; A hang in 16, 19, 22: An undef vector is expanded to zeros, which become a bitcast, which folds to undef.
; Tracker: https://github.com/llvm/llvm-project/pull/211503
define <2 x double> @f(<2 x float> %a0, <2 x i1> %a1, <2 x double> %a2) {
  %v0 = fpext <2 x float> %a0 to <2 x double>
  %v1 = select <2 x i1> %a1, <2 x double> %v0, <2 x double> %a2
  ret <2 x double> %v1
}
