package build

import (
	"os"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

func TestLikeliestCommand(t *testing.T) {
	const whole, bare = "\ntarget triple = \"x86_64\"\nattributes #0 = { \"target-cpu\"=\"znver3\" }\n", "\n"
	machine := observe.Machine{Triple: "riscv64", CPU: "rocket", Features: "+v", ABI: "lp64d", Relocation: "pic"}
	for want, test := range map[string]struct {
		command string
		seen    observe.Capture
	}{
		"opt -passes=thinlto<O3> -unroll-count=2": {
			"ld.lld -mllvm -unroll-count=2 a.o", observe.Capture{Tools: []string{Opt}, Given: []byte(whole), Passes: "thinlto<O3>", Machine: machine},
		},
		"opt -passes=gvn -mtriple=riscv64 -mcpu=rocket -mattr=+v": {
			"python model.py", observe.Capture{Tools: []string{Opt}, Midway: [][]byte{[]byte(bare)}, Machine: machine},
		},
		"llc -O3 -mtriple=riscv64 -mcpu=rocket -mattr=+v -target-abi=lp64d -relocation-model=pic -a -b": {
			"rustc -C opt-level=3 -C llvm-args=-a -Cllvm_args=-b a.rs", observe.Capture{Tools: []string{Llc}, Given: []byte(whole), Machine: machine},
		},
		"opt -passes=licm -mtriple x86_64": {
			"opt-22 -S -passes=licm -mtriple x86_64 a.ll -o b.ll", observe.Capture{Tools: []string{Opt}, Given: []byte(whole)},
		},
		"mlir-opt --pass-pipeline=builtin.module(cse)": {
			"python model.py", observe.Capture{Tools: []string{MLIROpt}, Given: []byte(bare), Passes: "builtin.module(cse)"},
		},
	} {
		seen := observe.Sighting{Launch: proc.Launch{Args: strings.Fields(test.command)}, Capture: test.seen}
		first := newSuspect(seen, verdict.Result{Verdict: verdict.Hang, Pass: "gvn"}).trials()[0]
		got := first.stage + " " + strings.Join(first.options, " ")
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", test.command, got, want)
		}
	}
}

func TestLevel(t *testing.T) {
	for args, want := range map[string]string{"-O3 -O0": "O0", "-Oz": "Oz", "-Ofast": "O3", "-Og": "O1", "-C opt_level=s": "Os", "": "O2"} {
		got := suspect{args: strings.Fields(args)}.level()
		if got != want {
			t.Errorf("%q: got %s, want %s", args, got, want)
		}
	}
}

func TestCodegenOptionsKeepTheirValues(t *testing.T) {
	const want = "-Ctarget-feature= -Cmetadata=a_b== -Csave-temps"
	got := strings.Join(joinCodegenOptions(strings.Fields("-C target_feature= --codegen=metadata=a_b== -Csave_temps")), " ")
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCommandRunsAsTyped(t *testing.T) {
	for args, want := range map[string]string{
		"make|-j8":           "make -j8",
		"make -j$(nproc)":    "sh -c 'make -j$(nproc)'",
		"CC=clang|make":      "env CC=clang make",
		"cd|a b|&&|make":     `sh -c 'cd '\''a b'\'' && make'`,
		"python|-c|a; b|>|c": "python -c 'a; b' '>' c",
	} {
		got := asTyped(strings.Split(args, "|")).String()
		if got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestAdviceSaysWhatToType(t *testing.T) {
	for _, test := range []struct {
		scope  string
		isRoot bool
		want   string
	}{{"1", false, "sysctl kernel.yama.ptrace_scope=0"}, {"1", true, "--cap-add=SYS_PTRACE"}, {"", false, "sudo"}, {"3", true, "restarted"}} {
		got := advice(test.scope, test.isRoot)
		if !strings.Contains(got, test.want) {
			t.Errorf("%+v: %s", test, got)
		}
	}
}

func TestNothingOfAnotherUsersIsRun(t *testing.T) {
	t.Setenv("SUDO_UID", "")
	seen := observe.Sighting{
		Launch:  proc.Launch{Program: "/home/other/llvm/bin/clang", Args: []string{"clang", "-mllvm", "-load=theirs.so"}, Owner: os.Geteuid() + 1},
		Capture: observe.Capture{Tools: []string{Opt}, Given: []byte("\n"), Library: "/home/other/llvm/lib/libLLVM.so"},
	}
	sus := newSuspect(seen, verdict.Result{Verdict: verdict.Hang})
	o := (&examination{}).outcome(sus)
	options := sus.trials()[0].options
	if len(options) != 1 || sus.installation().Bins != nil || !o.foreign {
		t.Errorf("it would run %q from %q", options, sus.installation().Bins)
	}
}
