; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 16, 19, 22: A lane that fptoui cannot convert spoils the lane that is packed beside it.
; Tracker: none found
define <2 x i65> @f(<2 x half> %a0) {
  %v0 = fptoui <2 x half> %a0 to <2 x i65>
  ret <2 x i65> %v0
}
