define void @f() {
  call void (...) @llvm.fake.use(<8 x i8> zeroinitializer)
  ret void
}

declare void @llvm.fake.use(...)
