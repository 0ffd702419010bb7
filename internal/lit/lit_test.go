package lit

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

func TestWrittenLinesReadBack(t *testing.T) {
	for line, c := range map[string]runline.Command{
		"; RUN: opt-22 -passes=instcombine -S < %s":       {Command: toolcmd.New("opt-22", "-passes=instcombine")},
		"; RUN: opt '-passes=a<b;c>,function(d)' -S < %s": {Command: toolcmd.New("opt", "-passes=a<b;c>,function(d)")},
		"; RUN: llc -mtriple=riscv64 -mattr=+v,+zbb < %s": {Command: toolcmd.New("llc", "-mtriple=riscv64", "-mattr=+v,+zbb")},
		"// RUN: mlir-opt-22 --canonicalize < %s":         {Command: toolcmd.New("mlir-opt-22", "--canonicalize")},
		"; RUN: fixpoint check %s --target builtin":       {Command: toolcmd.New("builtin")},
		`; RUN: fixpoint check %s --target 'builtin --rules '\''5%%s a'\''' --orders random:7`: {
			Command: toolcmd.New("builtin", "--rules", "5%s a"), Order: "random:7",
		},
	} {
		text := runline.Prepend([]byte("; RUN: old\nbody\n"), c)
		if string(text) != line+"\nbody\n" {
			t.Errorf("wrote %q, want %q", text, line)
		}
		got, err := Read("", text)
		if err != nil || len(got.Runs) != 1 || !reflect.DeepEqual(got.Runs[0].Command, c) {
			t.Errorf("%s: read %v, %v", line, got, err)
		}
	}
}

// TestLines holds each test in testdata/lines.txtar against the file after it, which lists each program with its
// compiler, and then the skipped lines. A compiler stands for itself by putting its options in front of its input.
func TestLines(t *testing.T) {
	t.Setenv("PATH", "")
	archive, err := txtar.ParseFile("testdata/lines.txtar")
	if err != nil {
		t.Fatal(err)
	}
	compile := func(c toolcmd.Command, input []byte) ([]byte, error) {
		return fmt.Appendf(nil, "[%s]\n%s", c, input), nil
	}
	prefixes := map[Expectation]string{{Fails: true}: "not ", {Fails: true, Crashes: true}: "not --crash "}
	for i := 0; i < len(archive.Files); i += 2 {
		file, want := archive.Files[i], string(archive.Files[i+1].Data)
		test, _ := Read(filepath.Join("testdata", file.Name), file.Data)
		var got strings.Builder
		for p, err := range test.Programs(compile) {
			if err != nil {
				t.Fatal(err)
			}
			var code []string
			for line := range strings.Lines(string(p.Text)) {
				line = strings.TrimSpace(line)
				if line != "" && line[0] != ';' && line[0] != '/' {
					code = append(code, line)
				}
			}
			fmt.Fprintf(&got, "%s: %s%s < %s\n", p.Place(), prefixes[p.Expectation], p.Command.Command, strings.Join(code, " "))
		}
		for _, s := range test.Skipped {
			fmt.Fprintf(&got, "skipped %d: %s\n", s.Line, s.Reason)
		}
		if got.String() != want {
			t.Errorf("%s reads as\n%swant\n%s", file.Name, &got, want)
		}
	}
}

func TestRefuses(t *testing.T) {
	for line, culprit := range map[string]string{
		"echo hello":                       "echo",
		"./opt -O2 %s":                     "./opt",
		"env LD_PRELOAD=a.so opt %s":       "LD_PRELOAD",
		"PATH=. opt %s":                    "PATH",
		"opt -load-pass-plugin=a.so %s":    "-load-pass-plugin",
		"opt --load a.so %s":               "--load",
		"opt %loadbye %s":                  "%loadbye",
		"opt @options %s":                  "@options",
		"opt other.ll":                     "other.ll",
		"opt < /etc/hostname":              "/etc/hostname",
		"opt -O$(id) %s":                   "expand",
		"opt '-O2 %s":                      "split",
		"fixpoint check %s --target ./cc":  "./cc",
		"fixpoint check %s --db somewhere": "--db",
		"fixpoint fuzz":                    "fixpoint",
		"":                                 "no command",
		"cp %s %t" + strings.Repeat("; cat %t %t > %t", 50) + "; opt %t":          "too many",
		"%{a}\n; DEFINE: %{a} = x\n; RUN: opt %s " + strings.Repeat("-x ", 30000): "longer",
	} {
		got, err := Read("", []byte("; RUN: "+line))
		if err == nil || !strings.Contains(err.Error(), culprit) {
			t.Errorf("%.80s: read %v, %v; want a refusal that names %s", line, got, err, culprit)
		}
	}
	_, err := Read("", []byte(`@s = constant [6 x i8] c"RUN: x"`))
	if !errors.Is(err, ErrNone) {
		t.Errorf("a string was taken for a RUN line: %v", err)
	}
}

func TestModules(t *testing.T) {
	for text, want := range map[string]int{
		"ret": 1,
		"; RUN: sed s/N/32/ %s | llc\n; RUN: sed s/N/64/ %s | llc\n; RUN: sed s/N/64/ %s | opt | llc\niN": 2,
		"; RUN: split-file %s %t\n; RUN: lli %t/a.ll\n;--- a.ll\na\n;--- b.ll\nb\n;--- notes.txt\nc\n":    2,
		"func.func @f()\n// -----\n// nothing\n// -----\nfunc.func @f()\n":                                2,
	} {
		got := Modules("", []byte(text))
		if len(got) != want {
			t.Errorf("%q holds %q, want %d programs", text, got, want)
		}
	}
}
