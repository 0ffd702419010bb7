define half @f(float %a0) {
  %v0 = fneg ninf float %a0
  %v1 = fptrunc float %v0 to half
  ret half %v1
}
