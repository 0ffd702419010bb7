; RUN: opt-22 -passes=instcombine < %s
; A crash in 16, 19, 22: Segmentation fault on narrowing an fadd of a vector constant expression.
; Tracker: none found
@extern.a = external global i64

define <2 x float> @f(<2 x double> %a0) {
  %v0 = fadd <2 x double> %a0, bitcast (i128 ptrtoint (ptr @extern.a to i128) to <2 x double>)
  %v1 = fptrunc <2 x double> %v0 to <2 x float>
  ret <2 x float> %v1
}
