define <2 x half> @f(<2 x half> %a0, <2 x i8> %a1) {
  %v0 = call <2 x half> @llvm.ldexp.v2f16.v2i8(<2 x half> %a0, <2 x i8> %a1)
  ret <2 x half> %v0
}

declare <2 x half> @llvm.ldexp.v2f16.v2i8(<2 x half>, <2 x i8>)
