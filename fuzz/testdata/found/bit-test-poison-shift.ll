define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = and <2 x i8> %a0, %a1
  %v1 = icmp eq <2 x i8> %v0, zeroinitializer
  %v2 = lshr <2 x i8> %a0, <i8 poison, i8 1>
  %v3 = and <2 x i8> %v2, <i8 1, i8 1>
  %v4 = select <2 x i1> %v1, <2 x i8> %v3, <2 x i8> <i8 1, i8 1>
  ret <2 x i8> %v4
}
