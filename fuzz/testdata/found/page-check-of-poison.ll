; RUN: opt-22 -mtriple=aarch64 -mattr=+sve -passes=loop-idiom-vectorize < %s
; A miscompile in 19, 22: A search for the first difference reads whole vectors past it, outside the object, and branches on pointers that may be poison.
; Tracker: like https://github.com/llvm/llvm-project/pull/72273
define i32 @common_prefix(ptr %x, ptr %y, i32 %from, i32 %to) {
entry:
  br label %more

more:
  %last = phi i32 [ %from, %entry ], [ %at, %look ]
  %at = add i32 %last, 1
  %over = icmp eq i32 %at, %to
  br i1 %over, label %done, label %look

look:
  %offset = zext i32 %at to i64
  %in.x = getelementptr i8, ptr %x, i64 %offset
  %byte.x = load i8, ptr %in.x
  %in.y = getelementptr i8, ptr %y, i64 %offset
  %byte.y = load i8, ptr %in.y
  %same = icmp eq i8 %byte.x, %byte.y
  br i1 %same, label %more, label %done

done:
  %length = phi i32 [ %at, %more ], [ %at, %look ]
  ret i32 %length
}
