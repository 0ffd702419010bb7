define float @f(float %x) {
  %less = fcmp olt float %x, 1.0
  %least = select i1 %less, float %x, float 1.0
  ret float %least
}
