define void @f(<2 x i16> %a0, ptr %a1) {
  %v0 = call <2 x i16> @llvm.bswap.v2i16(<2 x i16> %a0)
  store <2 x i16> %v0, ptr %a1
  ret void
}

declare <2 x i16> @llvm.bswap.v2i16(<2 x i16>)
