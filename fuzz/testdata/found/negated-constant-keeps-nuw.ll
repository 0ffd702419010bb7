; RUN: opt-22 -slp-threshold=-100 -passes=slp-vectorizer < %s
; A miscompile in 22: A sub nuw joins a vector sum as the add nuw of a negated constant.
; Tracker: https://github.com/llvm/llvm-project/issues/209023
define i8 @f(i8 %a0, i8 %a1) {
  %v0 = add nuw i8 %a0, 0
  %v1 = sub nuw i8 %a1, 1
  %v2 = add i8 %v0, %v1
  ret i8 %v2
}
