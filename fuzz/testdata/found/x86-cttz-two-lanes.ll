define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.cttz.v2i8(<2 x i8> %a0, i1 false)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.cttz.v2i8(<2 x i8>, i1)
