; RUN: opt-22 -passes=function-attrs < %s
; A miscompile in 22: An argument that is returned by way of another function is said not to be captured.
; Tracker: none found
; @f returns its argument by way of @pick, yet it is said to capture only whether that is null.
define ptr @f(ptr %p) {
  %same = call ptr @pick(ptr %p, ptr %p)
  ret ptr %same
}

define ptr @pick(ptr %tested, ptr %given) {
  %missing = icmp eq ptr %tested, null
  br i1 %missing, label %again, label %done
again:
  %other = call ptr @f(ptr %tested)
  ret ptr %other
done:
  ret ptr %given
}
