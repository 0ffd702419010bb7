; RUN: opt-22 -passes=loop-idiom < %s
; A miscompile in 16, 19, 22: A loop that waits for a bit, and may call a function for ever, gets a trip count that is poison.
; Tracker: https://github.com/llvm/llvm-project/issues/84063
declare void @tick()

define void @wait_for_bit(i16 %start) {
entry:
  br label %again

again:
  %bits = phi i16 [ %start, %entry ], [ %doubled, %again ]
  call void @tick()
  %wanted = and i16 %bits, 64
  %clear = icmp eq i16 %wanted, 0
  %doubled = shl i16 %bits, 1
  br i1 %clear, label %again, label %done

done:
  ret void
}
