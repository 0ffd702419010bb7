; RUN: opt-22 -passes=loop-vectorize -force-vector-width=2 < %s
; A miscompile in 22: The search for a last match keeps the poison of an earlier trip, which a later match would replace.
; Tracker: like https://github.com/llvm/llvm-project/pull/223962
define i64 @last_zero(ptr %bytes) {
entry:
  br label %item

item:
  %i = phi i64 [ 0, %entry ], [ %next, %item ]
  %found = phi i64 [ -1, %entry ], [ %latest, %item ]
  %at = getelementptr i8, ptr %bytes, i64 %i
  %byte = load i8, ptr %at
  %zero = icmp eq i8 %byte, 0
  %latest = select i1 %zero, i64 %i, i64 %found
  %next = add nuw nsw i64 %i, 1
  %last = icmp eq i64 %next, 2
  br i1 %last, label %done, label %item

done:
  ret i64 %latest
}
