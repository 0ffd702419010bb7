; RUN: llc-22 -mtriple=riscv32 < %s
; A miscompile in 19, 22: Tail merging makes a register undefined before the branch that reads it.
; Tracker: none found
define i8 @f(i8 %x, i1 %odd) {
entry:
  br i1 %odd, label %set, label %test
one:
  ret i8 1
unused:
  %sum = add i8 poison, %x
  ret i8 %sum
set:
  br label %test
test:
  %flag = phi i1 [ false, %entry ], [ true, %set ]
  br i1 %flag, label %unused, label %one
}
