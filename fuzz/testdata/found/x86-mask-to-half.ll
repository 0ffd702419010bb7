define half @f() {
  %v0 = bitcast <16 x i1> zeroinitializer to half
  ret half %v0
}
