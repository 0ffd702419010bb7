; RUN: opt-22 -passes=irce < %s
; A miscompile in 16, 19, 22: The new preheader branches on a length that may be poison, and that the loop never looked at.
; Tracker: https://github.com/llvm/llvm-project/issues/57523
; The loop leaves before it looks at the second length, but the new preheader branches on both.
define void @f(ptr %lengths, i32 %n) {
entry:
  %first = load i32, ptr %lengths, !range !0
  %next.length = getelementptr i32, ptr %lengths, i64 1
  %second = load i32, ptr %next.length, !range !0
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %in.first = icmp slt i32 %i, %first
  br i1 %in.first, label %more, label %done, !prof !1
more:
  %in.second = icmp slt i32 %i, %second
  br i1 %in.second, label %latch, label %done, !prof !1
latch:
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
!0 = !{i32 0, i32 2147483647}
!1 = !{!"branch_weights", i32 100, i32 1}
