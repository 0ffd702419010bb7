; RUN: opt-22 -passes=attributor-light < %s
; A miscompile in 19, 22: A function that loads through a select of its arguments is said to read no memory.
; Tracker: like https://github.com/llvm/llvm-project/issues/63291
define i16 @pick(ptr %left, ptr %right, i1 %first) {
  %from = select i1 %first, ptr %left, ptr %right
  %value = load i16, ptr %from
  ret i16 %value
}
