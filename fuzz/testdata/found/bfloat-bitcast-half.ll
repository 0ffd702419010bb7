define half @f(float %a0) {
  %v0 = fptrunc float %a0 to bfloat
  %v1 = bitcast bfloat %v0 to half
  ret half %v1
}
