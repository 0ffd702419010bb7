; RUN: llc-22 -mtriple=loongarch64-linux-gnu < %s
; A hang in 22: On extract.last.active of two lanes, the DAG combiner keeps coming back to the same state.
; Tracker: like https://github.com/llvm/llvm-project/issues/171831
define i32 @f(<2 x i32> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call i32 @llvm.experimental.vector.extract.last.active.v2i32(<2 x i32> %a0, <2 x i1> %a1, i32 %a2)
  ret i32 %v0
}

declare i32 @llvm.experimental.vector.extract.last.active.v2i32(<2 x i32>, <2 x i1>, i32)
