; RUN: llc-22 -mtriple=mips64el -mcpu=mips64r6 < %s
; A miscompile in 22: A compact branch compares a register with itself, which is the encoding of another branch.
; Tracker: none found
define void @f(i32 %x) {
entry:
  %same = mul i32 %x, 1
  br label %loop
loop:
  %less = icmp ult i32 %x, %same
  br i1 %less, label %loop, label %exit
exit:
  ret void
}
