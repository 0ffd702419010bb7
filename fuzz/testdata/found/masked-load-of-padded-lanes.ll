; RUN: opt-22 -mtriple=x86_64 -passes=scalarize-masked-mem-intrin < %s
; A miscompile in 16, 19, 22: Lanes of 24 bits are loaded four bytes apart.
; Tracker: none found
; The lanes of a vector lie three bytes apart, but the scalar loads step by four.
define <2 x i24> @f(ptr %p) {
  %second = call <2 x i24> @llvm.masked.load.v2i24.p0(ptr %p, i32 1, <2 x i1> <i1 false, i1 true>, <2 x i24> zeroinitializer)
  ret <2 x i24> %second
}
declare <2 x i24> @llvm.masked.load.v2i24.p0(ptr, i32, <2 x i1>, <2 x i24>)
