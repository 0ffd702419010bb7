; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A lane is extracted before a division, which then divides by poison.
; Tracker: https://github.com/llvm/llvm-project/issues/97053
define i8 @f(<2 x i8> %a0, i8 %a1) {
  %v0 = sdiv <2 x i8> <i8 42, i8 42>, %a0
  %v1 = extractelement <2 x i8> %v0, i8 %a1
  ret i8 %v1
}
