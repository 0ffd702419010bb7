; RUN: llc-22 -mtriple=aarch64 < %s
; A miscompile in 19, 22: Rounding a sum of eight bfloats breaks ties by a bit of the first operand, not of the sum.
; Tracker: none found
define <8 x bfloat> @f(<8 x bfloat> %x, <8 x bfloat> %y) {
  %sum = fadd <8 x bfloat> %x, %y
  ret <8 x bfloat> %sum
}
