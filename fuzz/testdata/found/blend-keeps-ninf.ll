; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 19, 22: A lane that a shuffle only passed through is multiplied by 1 under ninf.
; Tracker: https://github.com/llvm/llvm-project/pull/201315
; The lane that was only passed through is now multiplied by 1 under ninf, so an infinity becomes poison.
define <2 x double> @f(<2 x double> nofpclass(nan) %x) {
  %scaled = fmul ninf <2 x double> %x, <double 3.0, double 5.0>
  %blend = shufflevector <2 x double> %scaled, <2 x double> %x, <2 x i32> <i32 0, i32 3>
  ret <2 x double> %blend
}
