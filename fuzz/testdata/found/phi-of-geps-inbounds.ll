; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: Merged addresses keep an inbounds that only one of them had.
; Tracker: https://github.com/llvm/llvm-project/issues/121459
%struct2 = type { i32, i32 }

define i8 @f(ptr %a0, i64 %a1, i1 %a2, i64 %a3) {
bb0:
  %v0 = getelementptr %struct2, ptr %a0, i64 %a1
  store i8 0, ptr %v0
  br i1 %a2, label %bb2, label %bb1

bb1:
  %v1 = getelementptr inbounds %struct2, ptr %a0, i64 %a3
  br label %bb2

bb2:
  %v2 = phi ptr [ %v1, %bb1 ], [ %v0, %bb0 ]
  %v3 = getelementptr inbounds %struct2, ptr %v2, i64 0, i32 1
  %v4 = load i8, ptr %v3
  ret i8 %v4
}
