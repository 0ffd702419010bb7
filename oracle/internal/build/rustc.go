package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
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

// rustc runs the compiler so that it saves each codegen unit after each step.
func (s *session) rustc(ctx context.Context) (*Outcome, error) {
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
	seen, err := s.run(ctx, c.saving(c.emit), 0)
	if err = cmp.Or(err, seen.refusal()); err != nil || seen.finished() {
		return nil, err
	}
	suspects := unfinished(seen.job.saves, c.steps())
	var o *Outcome
	if len(suspects) > 0 {
		llvm, err := c.installation(ctx)
		if err != nil {
			return nil, err
		}
		var found bool
		o, found, err = s.firstRepeated(ctx, suspects, c.source, seen, llvm)
		if found || err != nil {
			return o, err
		}
	}
	// The front end hands units over one by one, so it may still have been running.
	front := seen
	if len(savedIn(seen.job.saves)) > 0 {
		c.args = c.args.without("-Clto*").plus("-Cno-prepopulate-passes")
		front, err = s.run(ctx, c.saving([]string{"llvm-bc"}), 0)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case front.kind() != "":
		return c.blameFrontend(ctx, front)
	case o == nil:
		return c.blameFrontend(ctx, seen) // LLVM has finished with every unit
	}
	return s.unrepeated(ctx, o, seen)
}

func (s *session) readCrate() (crate, error) {
	c := crate{session: s}
	words, err := s.expand(s.Words[len(s.invocation()):], func(text string) ([]string, error) {
		return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }), nil
	})
	if err != nil {
		return c, err
	}
	c.args = arguments(words).rewrite([]string{"-C ", "-C*", "--codegen ", "--codegen=*"}, func(_ []string, value string) []string {
		name, rest, _ := strings.Cut(value, "=")
		return []string{strings.TrimSuffix("-C"+strings.ReplaceAll(name, "_", "-")+"="+rest, "=")}
	})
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
	return job{Command: Command{c.Dir, append([]string{"RUSTC_BOOTSTRAP=1", "RUSTC_ICE=0", "RUST_BACKTRACE=1"}, c.Env...), c.invocation().plus(args...)}}
}

// saving returns the job that writes those kinds of output, says when it ends each phase, and does not link.
func (c crate) saving(kinds []string) job {
	out, kinds := c.inScratch("out"), slices.Clone(kinds)
	for i, kind := range kinds {
		// rustc copies these with their modes, which a confined process cannot set.
		if slices.Contains([]string{"obj", "asm", "llvm-ir", "llvm-bc"}, kind) {
			kinds[i] += "=" + os.DevNull
		}
	}
	args := c.args.plus("--emit="+strings.Join(kinds, ","), "-Csave-temps", "-Zno-link", c.source).plus(c.timing...)
	j := c.unstable(args.plus("--out-dir", filepath.Dir(out)))
	if c.named {
		j = c.unstable(args.plus("-o", out))
	}
	j.saves, j.size = filepath.Dir(out), c.size()
	return j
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
		if err == nil && filepath.Ext(path) == ".rs" {
			if info, err := entry.Info(); err == nil {
				total += int(info.Size())
			}
		}
		return nil
	})
	return ending.SourceBytes(total)
}

func (c crate) steps() []step {
	level, options := "O0", strings.Fields(strings.Join(c.args.values("-Cllvm-args=*"), " "))
	if given := c.args.values("-Copt-level=*", "-O"); len(given) > 0 {
		level = "O" + cmp.Or(given[len(given)-1], "3")
	}
	// Without -C lto, units are prepared for ThinLTO among themselves unless there is only one.
	first := []string{"default", "thinlto-pre-link"}
	switch lto := c.args.values("-Clto*"); {
	case slices.Contains(lto, "=thin"):
		first = []string{"thinlto-pre-link"}
	case slices.ContainsFunc(lto, func(value string) bool { return value != "=off" && value != "=no" }):
		first = []string{"lto-pre-link", "thinlto-pre-link"}
	}
	return []step{
		{".rcgu.no-opt.bc", Opt, pipelines(level, options, first...)},
		{suffix: ".rcgu.thin-lto-input.bc"},
		{".rcgu.thin-lto-after-import.bc", Opt, pipelines(level, options, "thinlto")},
		{suffix: ".rcgu.thin-lto-after-pm.bc"},
		{suffix: ".rcgu.lto.input.bc"},
		{".rcgu.lto.after-restriction.bc", Opt, pipelines(level, options, "lto")},
		{".rcgu.bc", Llc, codegen(level, option("mattr", c.args.values("-Ctarget-feature=*")...),
			option("relocation-model", cmp.Or(c.args.value("-Crelocation-model=*"), "pic")), options)},
		{suffix: ".rcgu.o"},
	}
}

var hostLine = regexp.MustCompile(`(?m)^host: (\S+)`)

func (c crate) installation(ctx context.Context) (installation, error) {
	banner, err := c.ask(ctx, c.invocation().plus("-vV")...)
	if err != nil {
		return installation{}, err
	}
	root, err := c.ask(ctx, c.invocation().plus("--print", "sysroot")...)
	llvm := installation{major: majorOf(banner)}
	llvm.remedy = "run `rustup component add llvm-tools`, or install the package llvm-" + llvm.major
	if host := hostLine.FindStringSubmatch(banner); host != nil {
		llvm.bin = filepath.Join(strings.TrimSpace(root), "lib", "rustlib", host[1], "bin")
	}
	return llvm, err
}

var otherFiles = regexp.MustCompile(`\bmod \w+;|\binclude(_str|_bytes)?!`)

func (c crate) blameFrontend(ctx context.Context, seen run) (*Outcome, error) {
	// The script runs in another folder.
	args := c.args.withValues([]string{"--extern ", "--extern=*", "-L ", "-L*"}, func(value string) string {
		kind, path, named := strings.Cut(value, "=")
		if named {
			return kind + "=" + c.absolute(path)
		} else if _, err := os.Stat(c.Path(value)); err == nil {
			return c.absolute(value)
		}
		return value
	})
	if args.value("--crate-name ", "--crate-name=*") == "" {
		args = args.plus("--crate-name", strings.ReplaceAll(strings.TrimSuffix(filepath.Base(c.source), ".rs"), "-", "_"))
	}
	compile := c.unstable(args.without("-Cno-prepopulate-passes", "-Clto*", "-Ccodegen-units=*").plus("-Cno-prepopulate-passes", "--emit=llvm-ir=-")).Command
	compile.Words[0] = c.locate(compile.Words[0])
	forms := []standalone{{compile: compile}}
	if text, err := os.ReadFile(c.Path(c.source)); err == nil && otherFiles.Match(text) {
		forms = slices.Insert(forms, 0, standalone{c.unstable(args.plus("-Zunpretty=expanded", c.source, "-o")), compile})
	}
	return c.frontend(ctx, seen, c.source, ".rs", forms...)
}
