define void @f(<8 x i8> %a0, ptr %a1) {
  %v0 = call { <8 x i8>, <8 x i1> } @llvm.uadd.with.overflow.v8i8(<8 x i8> %a0, <8 x i8> <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1>)
  store { <8 x i8>, <8 x i1> } %v0, ptr %a1
  ret void
}

declare { <8 x i8>, <8 x i1> } @llvm.uadd.with.overflow.v8i8(<8 x i8>, <8 x i8>)
