define void @f(float %a0) {
  %v0 = call nnan afn float @powf(float 1.000000e+01, float %a0)
  ret void
}

declare float @powf(float, float)
