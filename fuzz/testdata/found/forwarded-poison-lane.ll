define <2 x i8> @f(<2 x i16> %a0, ptr %a1) {
  store <2 x i16> %a0, ptr %a1
  %v0 = load <2 x i8>, ptr %a1
  ret <2 x i8> %v0
}
