; RUN: llc-22 -mtriple=i686-linux-gnu -global-isel < %s
; A hang in 19, 22: A vector cttz is widened to the type that it has, with one more G_ZEXT each time.
; Tracker: like https://github.com/llvm/llvm-project/issues/220802
define <2 x i8> @f(<2 x i8> %a0) {
  %v0 = call <2 x i8> @llvm.cttz.v2i8(<2 x i8> %a0, i1 false)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.cttz.v2i8(<2 x i8>, i1)
