; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 19, 22: A funnel shift with poison in one lane of its amount gives all ones in every lane.
; Tracker: none found
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %a0, <2 x i8> %a1, <2 x i8> <i8 poison, i8 0>)
  ret <2 x i8> %v0
}

declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
