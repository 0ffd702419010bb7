define i32 @traced(i32 %a, i32 %b) !dbg !3 {
    #dbg_value(i32 %a, !5, !DIExpression(), !6)
  %sum = add i32 %a, %b, !dbg !6
    #dbg_value(!DIArgList(i32 %a, i32 %sum), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !6)
    #dbg_value(!{}, !5, !DIExpression(), !6)
  %twice = mul i32 %sum, %a
  %less = sub i32 %twice, %a
  ret i32 %less
  uselistorder i32 %a, { 2, 0, 1 }
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "traced", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
