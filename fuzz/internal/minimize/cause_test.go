package minimize

import (
	"testing"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestSymptomsOfOneBugShareASignature(t *testing.T) {
	const address = "bitcast (i128 ptrtoint (ptr @g to i128) to <4 x i32>)"
	const illTyped = "%d = sub <4 x i32> " + address + ", " + address + "\n"
	const product = "%s = sext <1 x i1> %c to <1 x i8>\n%r = call i8 @llvm.vector.reduce.mul.v1i8(<1 x i8> %s)\n"
	const funnel = "%r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %x, <2 x i8> <i8 0, i8 2>)\n"
	testenv.Need(t, "opt-22")
	target, err := oracle.NewTarget(t.Context(), "opt-22 -passes=instcombine", oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	bugs := map[string]string{}
	for bug, programs := range map[string][]string{
		"difference of addresses": {
			"define <4 x i32> @f() {\n" + illTyped + "ret <4 x i32> %d }",
			"define <4 x i1> @f(<4 x i32> %x) {\n" + illTyped + "%c = icmp ne <4 x i32> %d, %x\nret <4 x i1> %c }",
		},
		"funnel shift by zero": {
			"define <2 x i8> @f(<2 x i8> %x) {\n" + funnel + "ret <2 x i8> %r }",
			"define noundef <2 x i8> @f(<2 x i8> noundef %x) {\n" + funnel + "ret <2 x i8> %r }",
		},
		"uneven bitcast": {"define <3 x i16> @f() {\n%v = bitcast <2 x i24> splat (i24 1) to <3 x i16>\nret <3 x i16> %v }"},
		"product of one lane": {
			"define i8 @f(<1 x i1> %c) {\n" + product + "ret i8 %r }",
			"define void @f(<1 x i1> %c, ptr %p) {\n" + product + "store i8 %r, ptr %p\nret void }",
		},
	} {
		before := len(bugs)
		for _, program := range programs {
			reduced, _, err := Reduce(t.Context(), target, record.Case{Original: "@g = external global i64\n" + program, Version: "other"}, 1)
			if err != nil {
				t.Fatal(bug, err)
			}
			bugs[reduced.Result.Signature] = bug
		}
		if len(bugs) != before+1 {
			t.Errorf("%s is not one new signature: %q", bug, bugs)
		}
	}
}
