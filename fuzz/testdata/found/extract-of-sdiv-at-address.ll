; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: A lane whose number does not fold is extracted before a division, which then divides by poison.
; Tracker: like https://github.com/llvm/llvm-project/issues/97053
@extern.a = external global i64

define i8 @f(<2 x i8> %a0) {
  %v0 = sdiv <2 x i8> %a0, <i8 2, i8 2>
  %v1 = extractelement <2 x i8> %v0, i32 xor (i32 ptrtoint (ptr @extern.a to i32), i32 -1)
  ret i8 %v1
}
