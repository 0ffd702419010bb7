define i1 @f(half %a0) {
  %v0 = bitcast half %a0 to bfloat
  %v1 = fcmp une bfloat %v0, 0xR0000
  ret i1 %v1
}
