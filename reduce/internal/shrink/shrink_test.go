package shrink

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func llvmOptions() Options {
	return Options{Prune: llvm.Prune, PointerTo: func(ir.Type) ir.Type { return ir.Ptr() }}
}

func mixed(t *testing.T) *ir.Module {
	t.Helper()
	text, err := os.ReadFile("testdata/mixed.ll")
	if err != nil {
		t.Fatal(err)
	}
	m, err := llvm.Parse("mixed.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func mentions(words ...string) func(*ir.Module) bool {
	return func(m *ir.Module) bool {
		text := string(llvm.Print(m))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
}

func shrunk(t *testing.T, m *ir.Module, test Test, o Options) *ir.Module {
	t.Helper()
	small, err := Module(t.Context(), m, test, o)
	if err != nil {
		t.Fatal(err)
	}
	return small
}

func TestKeepsOnlyWhatIsNeeded(t *testing.T) {
	for needed, want := range map[string]string{
		"fmul":         "define void @f(float %a0) {\n  %v0 = fmul float %a0, 0.000000e+00\n  ret void\n}",
		"add nsw":      "define void @f(i8 %a0, i8 %a1) {\n  %v0 = add nsw i8 %a0, %a1\n  ret void\n}",
		"= invoke":     "bb1:\n  ret void\n\nbb2:\n  %v1 = landingpad { ptr, i32 } cleanup\n  ret void\n}",
		"switch|i32 9": "  switch i32 %a0, label %bb1 [\n    i32 9, label %bb1\n  ]\n\nbb1:\n  ret void\n}",
		"+bmi":         "  ret void\n}\n\nattributes #0 = { \"target-features\"=\"+bmi\" }",
		"blockaddress": "define void @dispatch() {\nbb0:\n  ret void\n\nleft:\n  ret void\n\nright:\n  ret void\n}",
	} {
		holds := while(mentions(strings.Split(needed, "|")...))
		small := shrunk(t, mixed(t), holds, llvmOptions())
		got := string(llvm.Print(small))
		if !strings.HasSuffix(got, want+"\n") {
			t.Errorf("with %q, got\n%s", needed, got)
		}
		again := shrunk(t, small, holds, llvmOptions())
		if again != small {
			t.Errorf("with %q, a second run went on to\n%s", needed, llvm.Print(again))
		}
	}
}

// wander takes random steps, seldom enough that every pass meets large and small modules.
func wander(t *testing.T, m *ir.Module, seed uint64, o Options, check func(*ir.Module)) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	shrunk(t, m, while(func(candidate *ir.Module) bool {
		check(candidate)
		accepted := candidate.Size() >= m.Size()*2/3 && random.IntN(1+int(seed%4)*10) == 0
		if accepted {
			m = candidate
		}
		return accepted
	}), o)
}

func TestEveryCandidateIsValid(t *testing.T) {
	m := mixed(t)
	before := llvm.Print(m)
	for seed := range uint64(8) {
		wander(t, m, seed, llvmOptions(), func(candidate *ir.Module) {
			text := llvm.Print(candidate)
			read, err := llvm.Parse("candidate", text)
			if err != nil || !bytes.Equal(llvm.Print(read), text) {
				t.Fatalf("seed %d: does not read back (%v):\n%s", seed, err, text)
			}
			if bytes.Contains(text, []byte("undef ")) && !bytes.Contains(text, []byte("noundef ")) ||
				bytes.Count(text, []byte("poison")) > bytes.Count(before, []byte("poison")) {
				t.Fatalf("seed %d: gained undef or poison:\n%s", seed, text)
			}
		})
	}
	if !bytes.Equal(llvm.Print(m), before) {
		t.Error("the input was changed")
	}
}

func TestLLVMAcceptsEveryStep(t *testing.T) {
	testenv.Need(t, "opt-22")
	for seed := range uint64(3) {
		o := llvmOptions()
		o.Accepted = func(m *ir.Module) {
			opt := exec.CommandContext(t.Context(), "opt-22", "-disable-output")
			opt.Stdin = bytes.NewReader(llvm.Print(m))
			out, err := opt.CombinedOutput()
			if err != nil {
				t.Fatalf("seed %d: %s\n%s", seed+1, out, llvm.Print(m))
			}
		}
		wander(t, mixed(t), seed+1, o, func(*ir.Module) {})
	}
}

func TestReadingAheadChangesNothing(t *testing.T) {
	holds := mentions("phi", "icmp", "store")
	greedy := func(_ context.Context, candidates iter.Seq[*ir.Module]) (int, error) {
		return slices.IndexFunc(slices.Collect(candidates), holds), nil
	}
	want, got := shrunk(t, mixed(t), while(holds), llvmOptions()), shrunk(t, mixed(t), greedy, llvmOptions())
	if !bytes.Equal(llvm.Print(got), llvm.Print(want)) {
		t.Errorf("got\n%s\nwant\n%s", llvm.Print(got), llvm.Print(want))
	}
}

func TestCancellingKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var first *ir.Module
	o := llvmOptions()
	o.Accepted = func(m *ir.Module) {
		first = m
		cancel()
	}
	got, err := Module(ctx, mixed(t), while(mentions("fmul")), o)
	if !errors.Is(err, context.Canceled) || got != first {
		t.Errorf("got %v with\n%s", err, llvm.Print(got))
	}
}

// nested builds what LLVM text cannot spell: block parameters, and unknown operations with regions.
func nested() *ir.Module {
	i32 := ir.Int(32)
	f := ir.NewFunc("nested", i32)
	x := f.AddParam(i32, "x")
	entry, head, exit := f.Body.NewBlock(""), f.Body.NewBlock(""), f.Body.NewBlock("")
	carried, result := head.AddParam(i32), exit.AddParam(i32)
	ir.At(entry).Br(head, ir.At(entry).Value(ir.Add, i32, x, x))
	outer := ir.At(head).Op(ir.Unknown, i32, carried)
	inside := f.NewRegion(outer).NewBlock("")
	product := ir.At(inside).Value(ir.Mul, i32, inside.AddParam(i32), carried)
	ir.At(inside).Op(ir.Unknown, ir.Void(), ir.At(inside).Value(ir.UDiv, i32, product, x))
	branch := ir.At(head).Op(ir.CondBr, ir.Void(), ir.At(head).Compare(ir.EQ, outer.Result(), x))
	branch.AddSucc(exit, outer.Result())
	branch.AddSucc(head, outer.Result())
	ir.At(exit).Op(ir.Ret, ir.Void(), ir.At(exit).Value(ir.Xor, i32, result, x))
	return &ir.Module{Funcs: []*ir.Func{f}}
}

func TestRegionsAndBlockParameters(t *testing.T) {
	opcodes := func(m *ir.Module) (codes []ir.Opcode) {
		for op := range m.Funcs[0].Ops() {
			codes = append(codes, op.Code)
		}
		return codes
	}
	divides := func(m *ir.Module) bool { return slices.Contains(opcodes(m), ir.UDiv) }
	got := opcodes(shrunk(t, nested(), while(divides), Options{}))
	if !slices.Equal(got, []ir.Opcode{ir.UDiv, ir.Ret}) {
		t.Errorf("left %v", got)
	}
	for seed := range uint64(40) {
		wander(t, nested(), seed, Options{}, func(candidate *ir.Module) {
			err := candidate.Clone().Verify()
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		})
	}
}

// while makes a test of a plain predicate.
func while(holds func(*ir.Module) bool) Test {
	return func(ctx context.Context, candidates iter.Seq[*ir.Module]) (int, error) {
		place := 0
		for m := range candidates {
			err := ctx.Err()
			if err != nil {
				return -1, err
			}
			if holds(m) {
				return place, nil
			}
			place++
		}
		return -1, nil
	}
}
