define float @f(float %a0, float %a1) {
  %v0 = fmul float %a0, %a1
  %v1 = fneg ninf float %v0
  ret float %v1
}
