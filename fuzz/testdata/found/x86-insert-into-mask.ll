; RUN: llc-22 -mtriple=i686-linux-gnu -mattr=+avx512f < %s
; A crash in 16, 19, 22: Segmentation fault on putting a bit into a mask at a variable place.
; Tracker: none found
define <2 x i1> @f(<2 x i1> %mask, i8 %place) {
  %cleared = insertelement <2 x i1> %mask, i1 false, i8 %place
  ret <2 x i1> %cleared
}
