; RUN: opt-22 -mtriple=x86_64 -passes=slp-vectorizer < %s
; A miscompile in 22: A lane that was only copied joins a sum with nnan.
; Tracker: none found
; The lane that is only copied joins the vector sum, whose nnan makes poison of a NaN.
define void @f(ptr noalias %to, ptr noalias %from) {
  %from1 = getelementptr double, ptr %from, i64 1
  %to1 = getelementptr double, ptr %to, i64 1
  %x = load double, ptr %from
  %y = load double, ptr %from1
  %sum = fadd nnan double %x, 7.0
  store double %sum, ptr %to
  store double %y, ptr %to1
  ret void
}
