package irtext

import (
	"slices"
	"testing"
)

func TestOpcodes(t *testing.T) {
	m, err := Parse("test", []byte(`declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
		define i8 @f(ptr %p, i8 %x) {
			%y = call i8 @llvm.ctpop.i8(i8 %x)
			call void @llvm.memset.p0.i64(ptr %p, i8 %y, i64 4, i1 false)
			%z = add i8 %y, %y
			%w = add i8 %z, %y
			ret i8 %w }
		declare i8 @llvm.ctpop.i8(i8)`))
	if err != nil {
		t.Fatal(err)
	}
	got := Opcodes(m)
	if !slices.Equal(got, []string{"add", "ctpop", "memset"}) {
		t.Errorf("got %q", got)
	}
}

func TestOpcodesOfAnOperationWithABlankName(t *testing.T) {
	m, err := Parse("test.mlir", []byte(`" "() : () -> ()`))
	if err != nil {
		t.Fatal(err)
	}
	got := Opcodes(m)
	if !slices.Equal(got, []string{"unknown"}) {
		t.Errorf("got %q", got)
	}
}
