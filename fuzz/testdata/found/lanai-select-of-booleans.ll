define i1 @f(i1 %a0) {
  %v0 = select i1 %a0, i1 false, i1 true
  ret i1 %v0
}
