; RUN: llc-22 -mtriple=x86_64-linux < %s
; A hang in 19, 22: Under soft float, the DAG combiner replaces a VPMADDWD with itself in a test that all lanes are equal.
; Tracker: like https://github.com/llvm/llvm-project/issues/56351
define i1 @f(<4 x i32> %a0, <4 x i32> %a1) #0 {
  %v0 = icmp eq <4 x i32> %a0, %a1
  %v1 = call i1 @llvm.vector.reduce.and.v4i1(<4 x i1> %v0)
  ret i1 %v1
}

declare i1 @llvm.vector.reduce.and.v4i1(<4 x i1>)

attributes #0 = { "use-soft-float"="true" }
