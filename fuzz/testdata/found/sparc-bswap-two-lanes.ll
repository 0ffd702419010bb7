; RUN: llc-22 -mtriple=sparc < %s
; A hang in 16, 19, 22: A truncating store of two lanes is legalized to the same store.
; Tracker: none found
define <2 x i16> @f(<2 x i16> %a0) {
  %v0 = call <2 x i16> @llvm.bswap.v2i16(<2 x i16> %a0)
  ret <2 x i16> %v0
}

declare <2 x i16> @llvm.bswap.v2i16(<2 x i16>)
