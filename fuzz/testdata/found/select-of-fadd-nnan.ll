define double @f(double %a0, double %a1, i1 %a2) {
  %v0 = fadd nnan double %a0, %a1
  %v1 = select i1 %a2, double %a0, double %v0
  ret double %v1
}
