define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = icmp ne <2 x i1> %a0, <i1 true, i1 true>
  %v1 = zext <2 x i1> %v0 to <2 x i8>
  ret <2 x i8> %v1
}
