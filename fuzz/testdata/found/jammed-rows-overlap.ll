; RUN: opt-22 -passes=loop-unroll-and-jam < %s
; A miscompile in 16, 19, 22: Rows that overlap are jammed, which changes the last store to a byte.
; Tracker: like https://github.com/llvm/llvm-project/issues/84796
; The rows overlap if the stride is small. Jamming two of them changes which store comes last.
define void @f(ptr noalias %cells, i64 %stride, i64 %width) {
entry:
  br label %rows
rows:
  %y = phi i8 [ 0, %entry ], [ %y.next, %row.end ]
  %row = phi ptr [ %cells, %entry ], [ %row.next, %row.end ]
  br label %columns
columns:
  %x = phi i64 [ 0, %rows ], [ %x.next, %columns ]
  %cell = getelementptr inbounds i8, ptr %row, i64 %x
  store i8 %y, ptr %cell
  %x.next = add nuw nsw i64 %x, 1
  %last.column = icmp eq i64 %x.next, %width
  br i1 %last.column, label %row.end, label %columns
row.end:
  %row.next = getelementptr inbounds i8, ptr %row, i64 %stride
  %y.next = add nuw nsw i8 %y, 1
  %last.row = icmp eq i8 %y.next, 4
  br i1 %last.row, label %done, label %rows, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll_and_jam.count", i32 2}
