; RUN: llc-22 -mtriple=aarch64 < %s
; A miscompile in 22: A carry-less product of two lanes of 64 bits becomes zero.
; Tracker: like https://github.com/llvm/llvm-project/pull/182041
define <2 x i64> @square(<2 x i64> %x) {
  %p = call <2 x i64> @llvm.clmul.v2i64(<2 x i64> %x, <2 x i64> %x)
  ret <2 x i64> %p
}
