; RUN: llc-22 -mtriple=x86_64 -mattr=+avx10.2 < %s
; A crash in 22: A saturating conversion of a half cannot be selected.
; Tracker: none found
define i32 @f(half %x) {
  %n = call i32 @llvm.fptosi.sat.i32.f16(half %x)
  ret i32 %n
}

declare i32 @llvm.fptosi.sat.i32.f16(half)
