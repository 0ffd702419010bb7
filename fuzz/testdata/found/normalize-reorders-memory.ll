; RUN: opt-22 -passes=normalize < %s
; A miscompile in 22: A load moves below a store that may overwrite it.
; Tracker: like https://github.com/llvm/llvm-project/pull/68176
define i8 @f(ptr %a0, i8 %a1, ptr %a2) {
  %v0 = load i8, ptr %a0
  store i8 %a1, ptr %a2
  ret i8 %v0
}
