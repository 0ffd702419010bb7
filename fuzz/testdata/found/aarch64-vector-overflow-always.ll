; RUN: llc-22 -mtriple=aarch64 -O0 < %s
; A miscompile in 19, 22: The shift in the overflow test of a signed vector product gets a wrong amount.
; Tracker: none found
define <8 x i1> @overflows(<8 x i32> %x) {
  %p = call { <8 x i32>, <8 x i1> } @llvm.smul.with.overflow.v8i32(<8 x i32> %x, <8 x i32> %x)
  %o = extractvalue { <8 x i32>, <8 x i1> } %p, 1
  ret <8 x i1> %o
}
