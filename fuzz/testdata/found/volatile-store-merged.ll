; RUN: opt-22 -passes=dse < %s
; A miscompile in 16, 19, 22: A volatile store is merged into the wider plain one before it.
; Tracker: none found
; The volatile store is merged into the wider plain one before it.
define void @f(ptr %p) {
  store i64 0, ptr %p
  store volatile i8 0, ptr %p
  ret void
}
