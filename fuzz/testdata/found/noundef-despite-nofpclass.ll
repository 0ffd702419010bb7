define nofpclass(nan inf) double @f() {
  %v0 = bitcast i64 -3 to double
  ret double %v0
}
