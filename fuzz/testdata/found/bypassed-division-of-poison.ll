; RUN: opt-22 -mtriple=amdgcn -codegenprepare < %s
; A miscompile in 16, 19, 22: The test for a short division branches on a dividend that may be poison.
; Tracker: none found
; The test for a short division branches on the dividend, which may be poison.
define i64 @f(i64 %dividend, i64 %divisor) {
  %quotient = sdiv i64 %dividend, %divisor
  ret i64 %quotient
}
