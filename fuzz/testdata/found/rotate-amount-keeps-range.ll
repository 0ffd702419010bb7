; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 19, 22: The amount of a rotate loses its high bits, and keeps its range.
; Tracker: like https://github.com/llvm/llvm-project/pull/224228
define i8 @f(i1 %a0, i8 %a1) {
  %v0 = select i1 %a0, i8 1, i8 -5
  %v1 = call i8 @llvm.fshr.i8(i8 %a1, i8 %a1, i8 range(i8 -5, 2) %v0)
  ret i8 %v1
}

declare i8 @llvm.fshr.i8(i8, i8, i8)
