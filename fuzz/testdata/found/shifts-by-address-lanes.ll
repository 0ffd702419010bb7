; RUN: opt-16 -passes=instcombine < %s
; A crash in 16: Segmentation fault in mergeUndefsWith on a vector constant expression.
; Tracker: none found
@extern.a = external global i64

define <2 x i16> @f(<2 x i16> %a0) {
  %v0 = trunc <2 x i16> %a0 to <2 x i8>
  %v1 = shl <2 x i8> %v0, bitcast (i16 ptrtoint (ptr @extern.a to i16) to <2 x i8>)
  %v2 = ashr <2 x i8> %v1, bitcast (i16 ptrtoint (ptr @extern.a to i16) to <2 x i8>)
  %v3 = sext <2 x i8> %v2 to <2 x i16>
  ret <2 x i16> %v3
}
