; SystemZ prefetches ahead of a load in a loop. The prefetch has a memory operand, which is no access.
define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %p, i64 %i
  %x = load volatile i64, ptr %at
  %next = add i64 %i, 4096
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
