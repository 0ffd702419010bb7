package command_test

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fixpoint/fixpoint/cmd/internal/command"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"fixpoint": func() { os.Exit(command.Fixpoint(os.Args)) },
		"reduce":   func() { os.Exit(command.Reduce(os.Args)) },
	})
}

// TestScripts runs testdata/script/*.txtar. In a script, $ROOT is the top of the module, and $HOST_PATH a PATH
// without Fixpoint.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	// testscript.Main has put the folder of Fixpoint's commands first.
	_, hostPath, _ := strings.Cut(os.Getenv("PATH"), string(filepath.ListSeparator))
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "needs": needs, "capture": capture, "unpack": unpack},
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("HOST_PATH", hostPath)
			env.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup")))
			env.Values[testKey{}] = env.T()
			return nil
		},
	})
}

type testKey struct{}

// status runs a program and checks its exact exit status: `status 2 fixpoint check empty.ll`.
func status(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	var exit *exec.ExitError
	err = ts.Exec(args[1], args[2:]...)
	if errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// capture sets a variable to the first group of a pattern in the last output: `capture ID '"id":"(\w+)"'`.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// needs skips the script unless the tools are installed: `needs opt-22 llc-22`.
func needs(ts *testscript.TestScript, _ bool, tools []string) {
	for _, tool := range tools {
		_, err := exec.LookPath(tool)
		if err == nil {
			continue
		}
		if testenv.Required() {
			ts.Fatalf("%s is not installed, and CI must run this script", tool)
		}
		ts.Value(testKey{}).(testscript.T).Skip(tool + " is not installed")
	}
}

var codeBlock = regexp.MustCompile("(?s)\n```(llvm|sh)\n(.*?\n)```\n")

// unpack saves the IR and the commands of a report under the given names, in order: `unpack a.md test.ll run.sh`.
func unpack(ts *testscript.TestScript, _ bool, args []string) {
	blocks := codeBlock.FindAllStringSubmatch(ts.ReadFile(args[0]), -1)
	for i, name := range args[1:] {
		if i >= len(blocks) || (blocks[i][1] == "sh") != strings.HasSuffix(name, ".sh") {
			ts.Fatalf("%s has no block for %s:\n%s", args[0], name, ts.ReadFile(args[0]))
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(blocks[i][2]), 0o600))
	}
}
