; RUN: llc-22 -mtriple=x86_64-linux-gnu -mcpu=goldmont < %s
; A hang in 22: Type legalization of extract.last.active of four lanes keeps coming back to the same state; so it does on MIPS with MSA and on LoongArch with LASX.
; Tracker: like https://github.com/llvm/llvm-project/issues/171831
define i64 @f(<4 x i64> %a0) {
  %v0 = call i64 @llvm.experimental.vector.extract.last.active.v4i64(<4 x i64> %a0, <4 x i1> zeroinitializer, i64 1)
  ret i64 %v0
}

declare i64 @llvm.experimental.vector.extract.last.active.v4i64(<4 x i64>, <4 x i1>, i64)
