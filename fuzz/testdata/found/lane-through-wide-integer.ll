; RUN: opt-22 -passes=gvn < %s
; A miscompile in 16, 19, 22: A load is taken from a vector through one integer, which another poison lane spoils.
; Tracker: https://github.com/llvm/llvm-project/issues/209935
; The second load is taken from the vector through one integer, which a poison first lane spoils.
define i16 @f(ptr %p, ptr %out) {
  %both = load <2 x i16>, ptr %p
  %second = getelementptr i8, ptr %p, i64 2
  %lane = load i16, ptr %second
  store <2 x i16> %both, ptr %out
  ret i16 %lane
}
