; RUN: opt-22 -passes=loop-vectorize -force-vector-width=2 < %s
; A miscompile in 16, 19, 22: The checks before a vector loop branch on a pointer that the loop may never use.
; Tracker: none found
define void @mark(ptr %flags, ptr %copies, i1 %copying, i64 %count) {
entry:
  br label %item

item:
  %i = phi i64 [ 0, %entry ], [ %next, %rest ]
  br i1 %copying, label %copy, label %rest

copy:
  %copy.at = getelementptr i16, ptr %copies, i64 %i
  store i16 2, ptr %copy.at
  br label %rest

rest:
  %flag.at = getelementptr i8, ptr %flags, i64 %i
  store i8 1, ptr %flag.at
  %next = add i64 %i, 1
  %last = icmp eq i64 %next, %count
  br i1 %last, label %done, label %item

done:
  ret void
}
