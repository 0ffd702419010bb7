package shrink

import (
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/llvm"
)

const tiedProgram = `
define double @strict(double %x) strictfp {
  %y = call double @llvm.experimental.constrained.sqrt.f64(double %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call fastcc void @callee(i8 zeroext 1) strictfp
  ret double %y
}
define void @coroutine() presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  ret void
}
declare fastcc void @callee(i8 zeroext)
declare double @llvm.experimental.constrained.sqrt.f64(double, metadata, metadata)
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
`

func TestTiedAttributesGoTogetherOrStay(t *testing.T) {
	for _, test := range []struct{ needed, wanted, unwanted string }{
		{"call double @llvm.experimental", `(double %a0) strictfp {|strict") strictfp`, "fastcc"},
		{"call token", "presplitcoroutine", "strictfp"},
		{"call fastcc", "declare fastcc", "strictfp"},
		{"declare fastcc|call ", "call fastcc", "zeroext"},
		{"(i8 zeroext)|call ", "(i8 zeroext ", "fastcc"},
		{"void @callee(|call ", "call void", "strictfp"},
	} {
		m, err := llvm.Parse("", []byte(tiedProgram))
		if err != nil {
			t.Fatal(err)
		}
		small := shrunk(t, m, while(mentions(strings.Split(test.needed, "|")...)), llvmOptions())
		if !mentions(strings.Split(test.wanted, "|")...)(small) || mentions(test.unwanted)(small) {
			t.Errorf("keeping %q should keep %q and drop %q, but gives\n%s", test.needed, test.wanted, test.unwanted, llvm.Print(small))
		}
	}
}
