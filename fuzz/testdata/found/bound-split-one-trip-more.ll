; RUN: opt-22 -passes=loop-bound-split < %s
; A miscompile in 16, 19, 22: The first of the two loops runs once too often.
; Tracker: like https://github.com/llvm/llvm-project/issues/207360
; The first of the two loops runs once more than the split condition holds.
define void @f(ptr %marks, i64 %wanted, i64 %last) {
entry:
  %count = call i64 @llvm.umax.i64(i64 %wanted, i64 1)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %early = icmp ult i64 %i, %count
  br i1 %early, label %mark, label %skip
mark:
  %place = getelementptr inbounds i8, ptr %marks, i64 %i
  store i8 9, ptr %place
  br label %latch
skip:
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %over = icmp sgt i64 %next, %last
  br i1 %over, label %done, label %loop
done:
  ret void
}
declare i64 @llvm.umax.i64(i64, i64)
