define float @f(float %a0, float %a1) {
  %v0 = fcmp oge float %a0, %a1
  %v1 = select nnan nsz i1 %v0, float %a0, float %a1
  ret float %v1
}
