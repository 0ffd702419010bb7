%node = type { %node*, %leaf, void (%node*)* }
%leaf = type { i16 }

@root = global %node zeroinitializer
@bytes = global i8* bitcast (%node* @root to i8*)

declare void @visit(i8*)

define i16 @walk(%node* %n) {
  %cell = alloca i16*
  %field = getelementptr %node, %node* %n, i64 0, i32 1, i32 0
  store i16* %field, i16** %cell
  call void @llvm.dbg.value(metadata i16* %field, metadata !0, metadata !DIExpression())
  call void bitcast (void (i8*)* @visit to void (%node*)*)(%node* %n)
  %x = load i16, i16* %field
  ret i16 %x
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

!0 = !DILocalVariable(name: "x", scope: !1)
!1 = distinct !DISubprogram(name: "walk")
