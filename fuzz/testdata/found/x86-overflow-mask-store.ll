; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 19, 22: The signs of a vector sum are stored in place of its overflow flags.
; Tracker: like https://github.com/llvm/llvm-project/issues/218668
define void @f(<8 x i8> %a0, ptr %a1) {
  %v0 = call { <8 x i8>, <8 x i1> } @llvm.uadd.with.overflow.v8i8(<8 x i8> %a0, <8 x i8> <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1>)
  store { <8 x i8>, <8 x i1> } %v0, ptr %a1
  ret void
}

declare { <8 x i8>, <8 x i1> } @llvm.uadd.with.overflow.v8i8(<8 x i8>, <8 x i8>)
