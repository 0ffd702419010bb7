; RUN: opt-22 -passes=instcombine < %s
; A crash in 16, 19, 22: Segmentation fault in replaceUndefsWith on a vector constant expression.
; Tracker: none found
@extern.b = external global i64

define <2 x i4> @f(<2 x i4> %a0, <2 x i4> %a1) {
  %v0 = xor <2 x i4> %a1, %a0
  %v1 = and <2 x i4> %v0, bitcast (i8 ptrtoint (ptr @extern.b to i8) to <2 x i4>)
  %v2 = xor <2 x i4> %a1, %v1
  ret <2 x i4> %v2
}
