; RUN: llc-22 -mtriple=r600 < %s
; A hang in 16, 19, 22: On the store of a bswap of two lanes, the DAG combiner keeps coming back to the same state.
; Tracker: none found
define void @f(<2 x i16> %a0, ptr %a1) {
  %v0 = call <2 x i16> @llvm.bswap.v2i16(<2 x i16> %a0)
  store <2 x i16> %v0, ptr %a1
  ret void
}

declare <2 x i16> @llvm.bswap.v2i16(<2 x i16>)
