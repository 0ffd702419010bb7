define <2 x float> @f(<2 x float> %a0, <2 x float> %a1) {
  %v0 = fcmp nnan uge <2 x float> %a1, %a0
  %v1 = select <2 x i1> %v0, <2 x float> %a1, <2 x float> %a0
  ret <2 x float> %v1
}
