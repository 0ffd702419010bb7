package fuzztest

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"runtime"
	"testing"

	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

func spin(ctx context.Context) {
	for ctx.Err() == nil { //nolint:revive // the bug
	}
}

func divide(context.Context) { _ = []int{}[len("out of range")] }

func exit(context.Context) { runtime.Goexit() }

func TestFailureNamesTheGoFunction(t *testing.T) {
	for want, bug := range map[string]func(context.Context){
		`^hang: mine: .*fuzztest\.spin`:                                        spin,
		`^crash: mine: panic: runtime error: index out .*: fuzztest\.divide <`: divide,
		`^crash: mine: runtime.Goexit was called: fuzztest\.exit <`:            exit,
	} {
		target := oracle.NewFuncTarget("mine", func(ctx context.Context, program []byte) ([]byte, error) {
			if bytes.Contains(program, []byte(" = xor ")) {
				bug(ctx)
			}
			return program, nil
		}, oracle.Limits{})
		random, input := rand.NewChaCha8([32]byte{}), make([]byte, seedSize)
		var failure error
		for i := 0; i < 500 && failure == nil; i++ {
			_, _ = random.Read(input)
			_, failure = Check(t.Context(), target, input)
		}
		if failure == nil || !regexp.MustCompile(want+`(?s).*define .* = xor `).MatchString(failure.Error()) {
			t.Errorf("want %s, got %v", want, failure)
		}
	}
}

func TestImportsNoStoreAndNoNetwork(t *testing.T) {
	testenv.Need(t, "go")
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps").Output()
	found := regexp.MustCompile(`(?m)^(net|net/http|.*pebble.*|.*nats.*|.*/corpus)$`).Find(imports)
	if err != nil || found != nil {
		t.Errorf("it imports %s (%v)", found, err)
	}
}

func TestOptimizerThatRefusesEverythingFails(t *testing.T) {
	optimizer := func(takes string) *oracle.Target {
		return oracle.NewFuncTarget("mine", func(_ context.Context, program []byte) ([]byte, error) {
			if !bytes.Contains(program, []byte(takes)) {
				return nil, errors.New("unsupported")
			}
			return program, nil
		}, oracle.Limits{})
	}
	err := takesAny(t.Context(), optimizer(" = urem "))
	if err != nil {
		t.Errorf("an optimizer of few programs gives %v", err)
	}
	defer func() {
		message, _ := recover().(string)
		if !regexp.MustCompile(`^nothing was tested: .*unsupported`).MatchString(message) {
			t.Errorf("the panic is %q", message)
		}
	}()
	GoFuzz(optimizer("no such text"), nil)
}
