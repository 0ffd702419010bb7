; RUN: opt-22 -passes=globalopt < %s
; A miscompile in 16, 19, 22: An allocation becomes a variable that lacks the alignment of its accesses.
; Tracker: https://github.com/llvm/llvm-project/issues/215533
; The allocation becomes an array of bytes without an alignment, while its accesses keep theirs.
@slot = internal global ptr null

define void @f(i32 %x) {
  %memory = call ptr @malloc(i64 4)
  store ptr %memory, ptr @slot
  %again = load ptr, ptr @slot
  store volatile i32 %x, ptr %again, align 4
  ret void
}

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)
