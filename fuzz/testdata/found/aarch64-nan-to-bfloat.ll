define bfloat @f(float %a0, float %a1) {
  %v0 = frem float %a0, %a1
  %v1 = fptrunc float %v0 to bfloat
  ret bfloat %v1
}
