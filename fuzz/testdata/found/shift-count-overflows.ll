; RUN: opt-22 -mtriple=x86_64 -mcpu=haswell -passes=loop-idiom < %s
; A miscompile in 16, 19, 22: The trip count of a loop that shifts until zero is computed with an nsw that may not hold.
; Tracker: none found
declare void @step()

define void @drain(i8 %bits, i8 %first, i8 %bias) mustprogress {
entry:
  br label %again

again:
  %i = phi i8 [ %first, %entry ], [ %next, %again ]
  %by = add nsw i8 %i, %bias
  %rest = lshr i8 %bits, %by
  %empty = icmp eq i8 %rest, 0
  %next = add i8 %i, 1
  call void @step()
  br i1 %empty, label %done, label %again

done:
  ret void
}
