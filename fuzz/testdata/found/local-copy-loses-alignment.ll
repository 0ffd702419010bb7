; RUN: opt-22 -passes=globalopt < %s
; A miscompile in 16, 19, 22: A variable moves to the stack without its alignment.
; Tracker: none found
; The variable moves to the stack without its alignment, which its accesses still claim.
@byte = internal global i8 0, align 16

define i8 @f(i8 %x) norecurse {
  store i8 %x, ptr @byte, align 16
  %back = load i8, ptr @byte, align 16
  ret i8 %back
}
