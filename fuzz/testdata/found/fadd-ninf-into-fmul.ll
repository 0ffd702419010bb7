; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: The ninf of a sum moves to a product of infinity.
; Tracker: none found
define float @f(float %a0, float %a1, float %a2) {
  %v0 = fsub float -0.000000e+00, %a0
  %v1 = fmul float %v0, %a1
  %v2 = fadd ninf float %v1, %a2
  ret float %v2
}
