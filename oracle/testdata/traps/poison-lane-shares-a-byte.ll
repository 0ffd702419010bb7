define void @f(<2 x half> %x, ptr %p) {
  %lanes = fptoui <2 x half> %x to <2 x i4>
  store <2 x i4> %lanes, ptr %p
  ret void
}
