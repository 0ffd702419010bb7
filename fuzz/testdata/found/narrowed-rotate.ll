; RUN: opt-16 -passes=instcombine < %s
; A crash in 16: Narrowing a rotate truncates its amount to a wider type.
; Tracker: https://github.com/llvm/llvm-project/issues/71463
define i16 @f(i8 %a0, i32 %a1) {
  %v0 = and i32 %a1, 1
  %v1 = and i8 %a0, 15
  %v2 = zext i8 %v1 to i32
  %v3 = lshr i32 %v0, %v2
  %v4 = sub i8 0, %a0
  %v5 = and i8 %v4, 15
  %v6 = zext i8 %v5 to i32
  %v7 = shl i32 %v0, %v6
  %v8 = or i32 %v3, %v7
  %v9 = trunc i32 %v8 to i16
  ret i16 %v9
}
