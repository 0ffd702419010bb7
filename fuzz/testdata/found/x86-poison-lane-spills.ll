define <2 x i65> @f(<2 x half> %a0) {
  %v0 = fptoui <2 x half> %a0 to <2 x i65>
  ret <2 x i65> %v0
}
