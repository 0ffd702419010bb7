package listing

import (
	"slices"
	"strings"
	"testing"
)

const (
	x86 = `	.p2align	4 # -- Begin function f
.LCPI0_0:
	.long	7 # 0x7
	.section	.text.stack_push,"ax",@progbits
f: # @f
	.cfi_startproc
# %bb.0:
	je	.LBB0_2
	paddd	.LCPI0_0(%rip), %xmm0
	leaq	.L.str(%rip), %rax
.LBB0_2:
	retq
.Lfunc_end0:
	.section	.gcc_except_table,"a",@progbits
	.byte	255
	# -- End function
	.type	.L.str,@object
	.type	.L.str.1,@object
	.section	.rodata.notes,"a",@progbits
.L.str:
	.asciz	"yes"
.L.str.1:
	.asciz	"no"
	.ident "LLVM 22"
`
	llvmIR = `%pair = type { i8, i8 }
%other = type { i16 }
@g = global i8 1
define i8 @f(i8 %x, i8 %y) #0 {
entry:
  %a = tail call i8 @llvm.umin.i8(i8 %x, i8 %y), !dbg !9
  %p = alloca %pair, !range !0
  br label %done

done: ; preds = %entry
  ret i8 %a
}
attributes #0 = { nounwind }
!0 = !{i8 0, i8 4}
`
	mlirModule = `#map = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map(%arg0)
    scf.execute_region {
      scf.yield
    }
    return %0 : index
  }
}
`
)

func TestOnlyRenumberingIsNoChange(t *testing.T) {
	for _, c := range []struct {
		text, opcodes string
		// Each edit is pairs of old and new text.
		same, other []string
	}{
		{x86, "je paddd leaq retq",
			[]string{"LBB0_2|LBB7_1", "LCPI0|LCPI3", "# 0x7|# seven", "255|3", "LLVM 22|LLVM 19", "align\t4|align\t4, 0x90"},
			[]string{"long\t7|long\t8", "xmm0|xmm1", ".L.str(|.L.str.1(", "yes|ja", ".LBB0_2:\n\tretq|\tretq\n.LBB0_2:"}},
		{llvmIR, "umin alloca br ret",
			[]string{"%a |%7 |%a\n|%7\n", "done|exit", "#0|#3", "!0|!5", "!9|!12"},
			[]string{"i8 %x, i8 %y),|i8 %y, i8 %x),", "nounwind|cold", "i8 4}|i8 5}", "alloca %pair|alloca %other", "global i8 1|global i8 2"}},
		{mlirModule, "affine.apply scf.execute_region scf.yield return",
			[]string{"%0|%c5", "#map|#map2"},
			[]string{"d0 + 1|d0 + 2", "return %0|return %arg0"}},
	} {
		read := func(text string) []Function { return Read([]byte(text), c.text == mlirModule, c.text == x86) }
		before := read(c.text)
		got := strings.Join(before[0].Code().Opcodes, " ")
		if len(before) != 2 || before[0].Name != "f" || got != c.opcodes {
			t.Errorf("read %d functions, the first %q with %q; want f with %q", len(before), before[0].Name, got, c.opcodes)
		}
		for _, edit := range slices.Concat(c.same, c.other) {
			after := read(strings.NewReplacer(strings.Split(edit, "|")...).Replace(c.text))
			same := slices.EqualFunc(before, after, func(a, b Function) bool { return a.Identical(b) || a.Code().Equal(b.Code()) })
			if same != slices.Contains(c.same, edit) {
				t.Errorf("after the edit %q, same is %v", edit, same)
			}
		}
	}
}
