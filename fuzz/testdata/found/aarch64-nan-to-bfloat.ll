; RUN: llc-22 -mtriple=aarch64 < %s
; A miscompile in 16, 19, 22: Rounding a NaN to bfloat carries into the sign, and gives -0.0.
; Tracker: none found
define bfloat @f(float %a0, float %a1) {
  %v0 = frem float %a0, %a1
  %v1 = fptrunc float %v0 to bfloat
  ret bfloat %v1
}
