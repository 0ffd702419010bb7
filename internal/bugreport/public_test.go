package bugreport

import (
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func TestReportKeepsNothingOfTheUsers(t *testing.T) {
	r := Report{
		Result:  verdict.Result{Verdict: verdict.Crash, Reason: "cannot read /home/ann/secret/a.h"},
		Program: []byte("source_filename = \"/home/ann/my work/secret/a.c\"\n!0 = !DIFile(filename: \"/home/ann/secret/a.c\")\n"),
		Command: runline.Command{Command: toolcmd.New("/home/ann/secret/bin/llc", "-filetype=obj")},
		Exhibits: verdict.Exhibits{
			Stderr: "Stack dump:\n0.\tProgram arguments: clang -DKEY=secret\n1.\t/home/ann/secret/a.c:3:1: current parser token\n" +
				"#0 0x1 (/usr/lib/libLLVM.so+0x1)\nsee https://example.org/llvm/issues/\n",
		},
		Versions: []verdict.Attempt{{Target: "/home/ann/secret/old/llc", Verdict: verdict.Unknown, Reason: "cannot run /home/ann/secret/old/llc"}},
		Build: &Build{Command: "/home/ann/secret/clang -O2 -DKEY=secret -D OTHER=secret -I /home/ann/secret -Isecret -march=znver3 " +
			"-fdebug-prefix-map=secret=. -mllvm -enable-x -c ../secret/a.c -o secret.o"},
	}
	text := string(r.Markdown())
	for _, private := range []string{"secret", "ann/", "my work"} {
		if strings.Contains(text, private) {
			t.Errorf("the report has %q:\n%s", private, text)
		}
	}
	for _, needed := range []string{
		"\nclang -O2 -march=znver3 -mllvm -enable-x -c a.c\n", "\nllc -filetype=obj test.ll -o /dev/null\n",
		"1.\ta.c:3:1", "/usr/lib/libLLVM.so", "https://example.org/llvm/issues/",
	} {
		if !strings.Contains(text, needed) {
			t.Errorf("the report lacks %q:\n%s", needed, text)
		}
	}
}
