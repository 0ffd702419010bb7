; RUN: opt-22 -passes=loop-vectorize -force-vector-width=4 < %s
; A miscompile in 16, 19, 22: The first value of an induction becomes zero times its step, which may be poison.
; Tracker: none found
define void @ramp(ptr %out, i8 %step) {
entry:
  br label %item

item:
  %i = phi i64 [ 0, %entry ], [ %next, %item ]
  %level = phi i8 [ 0, %entry ], [ %higher, %item ]
  %at = getelementptr i8, ptr %out, i64 %i
  store i8 %level, ptr %at
  %higher = add i8 %level, %step
  %next = add i64 %i, 1
  %last = icmp eq i64 %next, 8
  br i1 %last, label %done, label %item

done:
  ret void
}
