define <2 x i1> @f(<2 x bfloat> %a0, <2 x bfloat> %a1) {
  %v0 = fcmp ole <2 x bfloat> %a0, %a1
  ret <2 x i1> %v0
}
