; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: A load of one member takes the place of a load of the struct, with more alignment than that had.
; Tracker: none found
define i16 @f(ptr %a0) {
  %v0 = load { i16, i8 }, ptr %a0, align 1
  %v1 = extractvalue { i16, i8 } %v0, 0
  ret i16 %v1
}
