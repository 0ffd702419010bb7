define float @f(float %a0, float %a1, float %a2) {
  %v0 = fsub float -0.000000e+00, %a0
  %v1 = fmul float %v0, %a1
  %v2 = fadd ninf float %v1, %a2
  ret float %v2
}
