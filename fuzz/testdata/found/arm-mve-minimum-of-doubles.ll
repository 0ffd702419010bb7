; RUN: llc-22 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp < %s
; A hang in 19, 22: A compare of two lanes is expanded to a select_cc, which is expanded to a select on that compare.
; Tracker: https://github.com/llvm/llvm-project/issues/221539
define <2 x double> @f(<2 x double> %a0, <2 x double> %a1) {
  %v0 = call <2 x double> @llvm.minimum.v2f64(<2 x double> %a0, <2 x double> %a1)
  ret <2 x double> %v0
}

declare <2 x double> @llvm.minimum.v2f64(<2 x double>, <2 x double>)
