define float @f(float %a0) {
  %v0 = fcmp nsz ole float %a0, 0.000000e+00
  %v1 = select i1 %v0, float %a0, float -0.000000e+00
  ret float %v1
}
