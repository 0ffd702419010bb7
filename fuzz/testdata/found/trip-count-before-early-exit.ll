; RUN: opt-22 -passes=loop-vectorize -force-vector-width=4 < %s
; A miscompile in 22: A loop that may leave early gets a branch on its trip count, which may be poison.
; Tracker: like https://github.com/llvm/llvm-project/issues/219371
define void @spin(i1 %leave, i8 %start) {
entry:
  br label %head

head:
  %i = phi i8 [ %start, %entry ], [ %next, %latch ]
  br i1 %leave, label %done, label %latch

latch:
  %next = add i8 %i, 1
  %last = icmp eq i8 %next, 0
  br i1 %last, label %done, label %head

done:
  ret void
}
