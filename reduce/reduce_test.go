package reduce_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

func newTarget(t testing.TB, spec string) *oracle.Target {
	t.Helper()
	tool := strings.Fields(spec)[0]
	if tool != "builtin" {
		testenv.Need(t, tool)
	}
	target, err := oracle.NewTarget(t.Context(), spec, oracle.Limits{CPU: 400 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(target.Close)
	return target
}

func reduced(t testing.TB, target *oracle.Target, program []byte, o reduce.Options) reduce.Reduction {
	t.Helper()
	o.NoExplain = true
	r, err := reduce.Reduce(t.Context(), target, program, o)
	if err != nil || r.Flaky || r.Interrupted {
		t.Fatalf("got %v, flaky %v, interrupted %v", err, r.Flaky, r.Interrupted)
	}
	return r
}

func readCase(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile("../oracle/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// buried puts unrelated work in front of each return of a program, and an innocent function before it.
func buried(program []byte, rounds int) []byte {
	var b bytes.Buffer
	b.WriteString("@noise = global i32 0\ndefine i32 @innocent(i32 %x) {\n  %y = mul i32 %x, 3\n  ret i32 %y\n}\n")
	n := 0
	for line := range strings.Lines(string(program)) {
		for i := 0; i < rounds && strings.HasPrefix(line, "  ret "); i++ {
			n++
			fmt.Fprintf(&b, "  %%in%d = load volatile i32, i32* @noise\n  %%out%[1]d = xor i32 %%in%[1]d, %[1]d\n", n)
			fmt.Fprintf(&b, "  store volatile i32 %%out%d, i32* @noise\n", n)
		}
		b.WriteString(line)
	}
	return b.Bytes()
}

func TestReleasedCompilers(t *testing.T) {
	for _, test := range []struct {
		name, spec, narrowed string
		verdict              oracle.Verdict
		instructions         int
	}{
		{"hangs/instcombine-freeze-invoke-sink.ll", "opt-22 -passes=instcombine", "", oracle.Hang, 8},
		{"hangs/instcombine-nested-select-ashr.ll", "opt-16 -O2", "opt-16 -passes=instcombine", oracle.Hang, 6},
		{"hangs/cgp-phi-noop-bitcast.ll", "llc-22 -mtriple=x86_64", "", oracle.Hang, 7},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			r := reduced(t, newTarget(t, test.spec), buried(readCase(t, test.name), 20), reduce.Options{Jobs: 2})
			if test.narrowed == "" {
				test.narrowed = test.spec
			}
			if r.Instructions > test.instructions || r.Target != test.narrowed || r.Result.Verdict != test.verdict {
				t.Fatalf("got %s on %s:\n%s", r.Result.Verdict, r.Target, r.Text)
			}
			got, err := newTarget(t, r.Target).Check(t.Context(), "result", r.Text, oracle.CheckOptions{})
			if err != nil || got.Verdict != test.verdict {
				t.Errorf("the result is %s, %v:\n%s", got.Verdict, err, r.Text)
			}
		})
	}
}

func TestTwoOccurrencesEndAlike(t *testing.T) {
	target, program := newTarget(t, "opt-22 -O2"), readCase(t, "miscompiles/clamp-zero-fpext.ll")
	plain := reduced(t, target, program, reduce.Options{Jobs: 1})
	noisy := reduced(t, target, buried(program, 3), reduce.Options{Jobs: 3})
	if plain.Result.Signature != noisy.Result.Signature || len(plain.Result.Opcodes) == 0 || plain.Target != "opt-22 -passes=instcombine" {
		t.Errorf("%s\n%s\n%s\n%s", plain.Result.Signature, plain.Text, noisy.Result.Signature, noisy.Text)
	}
	again := reduced(t, newTarget(t, noisy.Target), noisy.Text, reduce.Options{})
	if !bytes.Equal(again.Text, noisy.Text) {
		t.Errorf("a second run turned\n%s\ninto\n%s", noisy.Text, again.Text)
	}
}

// rare reaches its 77 only where %key is 123456789, which no search finds and only a witness gives.
const rare = `define i64 @g(i64 %unused, i64 %key, i64 %other) {
  %noise = sub i64 %other, %unused
  %square = mul i64 %key, %key
  %cube = mul i64 %square, %key
  %hit = icmp eq i64 %cube, CUBE
  %r = select i1 %hit, i64 77, i64 %noise
  ret i64 %r
}
`

func TestMiscompileKeepsItsWitness(t *testing.T) {
	key := int64(123456789)
	program := strings.Replace(rare, "CUBE", fmt.Sprint(key*key*key), 1)
	// This compiler is wrong only about a comparison of the cube.
	target := newTarget(t, fmt.Sprintf(`awk '/ mul /{n++} n==2 && /select i1 %%(hit|v)/ && c {sub(/77/, 78)} /%d/{c=1} {print}'`, key*key*key))
	known := oracle.Result{
		Verdict: oracle.Miscompile, Evidence: "value", Function: "g",
		Witness: &oracle.Witness{Args: []string{"1", fmt.Sprint(key), "2"}},
	}
	r := reduced(t, target, []byte(program), reduce.Options{Known: &known})
	if bytes.Contains(r.Text, []byte("sub i64")) || r.Result.Witness == nil {
		t.Errorf("got %s\n%s", r.Result.Describe(), r.Text)
	}
}

func TestGoesBackFromWhatIsOnlySlow(t *testing.T) {
	script := filepath.Join(t.TempDir(), "compiler.sh")
	err := os.WriteFile(script, []byte(`text=$(cat)
		case $text in
		*udiv*mul*) while :; do :; done ;;
		*mul*) i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done ;;
		esac
		echo "$text"`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	program := "define i8 @g(i8 %x) {\n  %a = udiv i8 %x, 3\n  %b = xor i8 %a, 1\n  %c = mul i8 %b, %x\n  ret i8 %c\n}\n"
	r := reduced(t, newTarget(t, "sh "+script), []byte(program), reduce.Options{})
	if !slices.Equal(r.Result.Opcodes, []string{"mul", "udiv"}) {
		t.Errorf("got\n%s", r.Text)
	}
}

const story = `define i8 @story(i1 %a, i1 %b, i8 %x) {
  %noise = mul i8 %x, %x
  %either = select i1 %a, i1 true, i1 %b
  %fixed = freeze i1 %either
  br i1 %fixed, label %yes, label %no
yes:
  ret i8 %noise
no:
  ret i8 2
}
`

func TestCancellingReturnsTheBestSoFar(t *testing.T) {
	target := newTarget(t, "builtin --fault brcond-freeze")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []reduce.Case
	r, err := reduce.Reduce(ctx, target, []byte(story), reduce.Options{Progress: func(c reduce.Case) {
		seen = append(seen, c)
		if len(seen) == 2 {
			cancel()
		}
	}})
	if err != nil || !r.Interrupted || !bytes.Equal(r.Text, seen[1].Text) || r.Instructions >= r.Original {
		t.Fatalf("got %v, %+v", err, r)
	}
	got, err := target.Check(t.Context(), "best", r.Text, oracle.CheckOptions{})
	if err != nil || got.Signature != r.Result.Signature {
		t.Errorf("the best so far is %s, %v", got.Describe(), err)
	}
}

func TestNoFailure(t *testing.T) {
	_, err := reduce.Reduce(t.Context(), newTarget(t, "builtin"), []byte(story), reduce.Options{})
	passed := new(reduce.NoFailureError)
	if !errors.As(err, &passed) || passed.Result.Verdict != oracle.OK {
		t.Errorf("got %v", err)
	}
}

func BenchmarkBuiltin(b *testing.B) {
	target, program := newTarget(b, "builtin --fault brcond-freeze"), buried([]byte(story), 2)
	for b.Loop() {
		reduced(b, target, program, reduce.Options{})
	}
}

func Example() {
	ctx := context.Background()
	target, err := oracle.NewTarget(ctx, "builtin --fault brcond-freeze", oracle.Limits{})
	if err != nil {
		panic(err)
	}
	defer target.Close()
	r, err := reduce.Reduce(ctx, target, []byte(story), reduce.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(r.Original, "instructions became", r.Instructions, r.Result.Opcodes)
	// Output: 6 instructions became 4 [condbr freeze]
}

func TestAFruitlessSearchKeepsTheEarlierWorkaround(t *testing.T) {
	b := reduce.Build{Workaround: []string{"-O1"}}
	err := b.FindWorkaround(t.Context(), oracle.Result{}, 1)
	if err != nil || !slices.Equal(b.Workaround, []string{"-O1"}) {
		t.Errorf("got %q, %v", b.Workaround, err)
	}
}
