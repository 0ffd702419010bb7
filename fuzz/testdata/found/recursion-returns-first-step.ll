; RUN: opt-22 -passes=attributor-cgscc < %s
; A miscompile in 16, 19, 22: The result of a recursive call is replaced by its argument.
; Tracker: like https://github.com/llvm/llvm-project/pull/107323
; The result of the recursive call is replaced by its argument, as if it never went deeper.
define ptr @f(ptr %text) {
entry:
  %byte = load i8, ptr %text
  %blank = icmp eq i8 %byte, 0
  br i1 %blank, label %skip, label %done
skip:
  %rest = getelementptr inbounds i8, ptr %text, i64 1
  %found = call ptr @f(ptr %rest)
  br label %done
done:
  %result = phi ptr [ %found, %skip ], [ %text, %entry ]
  ret ptr %result
}
