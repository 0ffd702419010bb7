; RUN: llc-22 -mtriple=x86_64 -mcpu=x86-64-v4 < %s
; A crash in 16, 19, 22: A bitcast of 16 mask lanes to half cannot be selected.
; Tracker: none found
define half @f() {
  %v0 = bitcast <16 x i1> zeroinitializer to half
  ret half %v0
}
