; RUN: opt-22 -mtriple=aarch64 -passes=load-store-vectorizer < %s
; A hang in 16, 19, 22: Two adjacent loads are merged although the address of one is computed from the other.
; Tracker: https://github.com/llvm/llvm-project/issues/37865
define i32 @chase(ptr %pair) {
  %second.at = getelementptr [2 x i32], ptr %pair, i32 0, i32 1
  %second = load i32, ptr %second.at
  %zero = and i32 %second, 0
  %first.at = getelementptr [2 x i32], ptr %pair, i32 %zero, i32 0
  %first = load i32, ptr %first.at
  ret i32 %first
}
