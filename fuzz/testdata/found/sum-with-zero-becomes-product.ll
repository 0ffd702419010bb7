; RUN: opt-22 -slp-threshold=-100 -passes=slp-vectorizer < %s
; A miscompile in 22: A sum with zero joins a vector product, as a product with zero.
; Tracker: https://github.com/llvm/llvm-project/issues/180456
define i8 @f(i8 %a0, ptr %a1, i8 %a2, i8 %a3) {
  %v0 = add i8 %a0, 0
  %v1 = getelementptr i8, ptr %a1, i8 %v0
  %v2 = mul i8 %a2, %a3
  %v3 = getelementptr i8, ptr %a1, i8 %v2
  ret i8 %v0
}
