; RUN: llc-22 -mtriple=x86_64 -pre-RA-sched=linearize < %s
; A miscompile in 16, 19, 22: The linearizing scheduler lets other instructions overwrite the flags of a wide subtraction.
; Tracker: none found
define i256 @lowest_bit(i256 %x) {
  %negated = sub i256 0, %x
  %bit = and i256 %negated, %x
  %zeros = call i256 @llvm.ctlz.i256(i256 %bit, i1 false)
  ret i256 %zeros
}

declare i256 @llvm.ctlz.i256(i256, i1)
