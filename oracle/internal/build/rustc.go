package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// crate is a command of rustc, with each option in one word and none that names an output.
type crate struct {
	*session
	args   arguments
	source string
	// emit lists the kinds of output. Named says that -o was given, which can change the number of codegen units.
	emit  []string
	named bool
	// timing holds the options with which it prints a line for each phase.
	timing []string
}

// rustc returns the job that compiles the crate and does not link it.
func (s *session) rustc(ctx context.Context) ([]job, error) {
	c, err := s.readCrate()
	if err != nil {
		return nil, err
	}
	help, err := s.run(ctx, c.unstable(arguments{"-Zhelp"}), time.Minute)
	if err != nil {
		return nil, err
	}
	// As text, a rustc that has this option leaves out the phases that happened to be quick.
	c.timing = []string{"-Ztime-passes"}
	if bytes.Contains(help.Stdout, []byte("time-passes-format")) {
		c.timing = append(c.timing, "-Ztime-passes-format=json")
	}
	j := c.compiling()
	j.source, j.size, j.withoutIR = c.source, c.size(), c.withoutIR
	return []job{j}, nil
}

// withoutIR blames the front end, unless LLVM's passes could not be watched and the front end finishes alone.
func (c crate) withoutIR(ctx context.Context, seen run) (*Outcome, error) {
	if seen.unwatched == nil {
		return c.blameFrontend(ctx, seen)
	}
	c.args, c.emit = c.args.without("-Clto*").plus("-Cno-prepopulate-passes"), []string{"llvm-bc"}
	alone := c.compiling()
	alone.size = seen.job.size
	front, err := c.run(ctx, alone, 0)
	if err != nil {
		return nil, err
	}
	if front.kind() == "" {
		return nil, fmt.Errorf("rustc may %s in LLVM, which Fixpoint cannot look into (%w): build with -Csave-temps, and reduce the last .bc file", seen.kind(), seen.unwatched)
	}
	return c.blameFrontend(ctx, front)
}

// joinCodegenOptions spells each of rustc's -C options in one word.
func joinCodegenOptions(args arguments) arguments {
	return args.rewrite([]string{"-C ", "-C*", "--codegen ", "--codegen=*"}, func(_ []string, option string) []string {
		return []string{CodegenOption(option)}
	})
}

// CodegenOption returns the one word for what follows rustc's -C. An empty value stays, since rustc tells it from none.
func CodegenOption(option string) string {
	name, _, _ := strings.Cut(option, "=")
	return "-C" + strings.ReplaceAll(name, "_", "-") + option[len(name):]
}

func (s *session) readCrate() (crate, error) {
	c := crate{session: s}
	words, err := s.Expand(s.Words[len(s.invocation()):], func(text string) ([]string, error) {
		return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }), nil
	})
	if err != nil {
		return c, err
	}
	c.args = joinCodegenOptions(words)
	for kind := range strings.SplitSeq(strings.Join(c.args.values("--emit ", "--emit=*"), ","), ",") {
		kind, _, _ = strings.Cut(kind, "=")
		c.emit = append(c.emit, cmp.Or(kind, "link"))
	}
	// A cache would hide what was compiled before. The build's many small units stay.
	if c.args.value("-Cincremental=*") != "" && c.args.value("-Ccodegen-units=*") == "" {
		c.args = c.args.plus("-Ccodegen-units=256")
	}
	c.named = c.args.value("-o ", "-o*") != ""
	c.args = c.args.without("-o ", "-o*", "--out-dir ", "--out-dir=*", "--emit ", "--emit=*", "-Csave-temps*", "-Cincremental=*",
		"--error-format ", "--error-format=*", "--json ", "--json=*", "--color ", "--color=*")
	i := slices.IndexFunc(c.args, func(word string) bool { return strings.HasSuffix(word, ".rs") && !strings.HasPrefix(word, "-") })
	if i < 0 {
		return c, errors.New("the command of rustc names no .rs file")
	}
	c.source = c.args[i]
	c.args = slices.Delete(c.args, i, i+1)
	return c, nil
}

// unstable returns a job that may use the options of nightly builds.
func (c crate) unstable(args arguments) job {
	return job{Command: Command{Dir: c.Dir, Env: append([]string{"RUSTC_BOOTSTRAP=1", "RUSTC_ICE=0", "RUST_BACKTRACE=1"}, c.Env...), Words: c.invocation().plus(args...)}}
}

// compiling returns the job that writes the crate's outputs, says when it ends each phase, and does not link.
func (c crate) compiling() job {
	out, kinds := c.inScratch("out"), slices.Clone(c.emit)
	for i, kind := range kinds {
		// rustc copies these with their modes, which a confined process cannot set.
		if slices.Contains([]string{"obj", "asm", "llvm-ir", "llvm-bc"}, kind) {
			kinds[i] += "=" + os.DevNull
		}
	}
	args := c.args.plus("--emit="+strings.Join(kinds, ","), "-Zno-link", c.source).plus(c.timing...)
	if c.named {
		return c.unstable(args.plus("-o", out))
	}
	return c.unstable(args.plus("--out-dir", filepath.Dir(out)))
}

// size adds up the crate's sources. Its other modules lie below the folder of its root.
func (c crate) size() ending.Size {
	root := c.Path(c.source)
	text, _ := os.ReadFile(root) // rustc reports a source that cannot be read
	if !otherFiles.Match(text) {
		return ending.SourceBytes(len(text))
	}
	total := 0
	_ = filepath.WalkDir(filepath.Dir(root), func(path string, entry fs.DirEntry, err error) error { // it counts what it can read
		if err != nil || filepath.Ext(path) != ".rs" {
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			total += int(info.Size())
		}
		return nil
	})
	return ending.SourceBytes(total)
}

var otherFiles = regexp.MustCompile(`\bmod \w+;|\binclude(_str|_bytes)?!`)

func (c crate) blameFrontend(ctx context.Context, seen run) (*Outcome, error) {
	// The script runs in another folder.
	args := c.args.withValues([]string{"--extern ", "--extern=*", "-L ", "-L*"}, func(value string) string {
		kind, path, named := strings.Cut(value, "=")
		if named {
			return kind + "=" + c.absolute(path)
		}
		_, err := os.Stat(c.Path(value))
		if err == nil {
			return c.absolute(value)
		}
		return value
	})
	if args.value("--crate-name ", "--crate-name=*") == "" {
		args = args.plus("--crate-name", strings.ReplaceAll(strings.TrimSuffix(filepath.Base(c.source), ".rs"), "-", "_"))
	}
	compile := c.unstable(args.without("-Cno-prepopulate-passes", "-Clto*", "-Ccodegen-units=*").plus("-Cno-prepopulate-passes", "--emit=llvm-ir=-")).Command
	compile.Words[0] = c.Locate(compile.Words[0])
	forms := []standalone{{compile: compile}}
	text, err := os.ReadFile(c.Path(c.source))
	if err == nil && otherFiles.Match(text) {
		forms = slices.Insert(forms, 0, standalone{c.unstable(args.plus("-Zunpretty=expanded", c.source, "-o")), compile})
	}
	return c.frontend(ctx, seen, c.source, ".rs", forms...)
}
