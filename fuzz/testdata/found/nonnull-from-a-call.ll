; RUN: opt-22 -passes=attributor-light < %s
; A miscompile in 19, 22: An argument becomes nonnull because a call says so, though that only makes poison in the call.
; Tracker: https://github.com/llvm/llvm-project/pull/224932
declare void @note(ptr)

define ptr @pass_on(ptr %item) {
  call void @note(ptr nonnull %item)
  ret ptr %item
}
