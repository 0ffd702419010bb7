package machine

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

// executable is a linked program.
type executable struct {
	path    string
	file    *elf.File
	symbols map[string]elf.Symbol
	// missing lists the functions that end the program when they are called.
	missing []string
}

var undefinedSymbol = regexp.MustCompile("undefined (?:hidden )?(?:symbol: |reference to [`'])([\\w.$]+)")

// symbolName matches what can be given to --defsym, which takes an expression.
var symbolName = regexp.MustCompile(`^[\w.$]+$`)

// link joins the runtime with the thunks and the code under test, in that order. A call that the libraries cannot
// serve ends the program in a way of its own, so that it spoils only the function that makes it.
func (r *Runner) link(ctx context.Context, dir string, objects []object) (*executable, error) {
	var paths, called []string
	unusable := r.config.Unusable
	for i, o := range slices.Concat([]object{{content: r.runtime}}, objects) {
		content := o.content
		if patched := r.platform.linkable(content); patched != nil {
			content, unusable = patched, func(name string) bool { return !integerHelper.MatchString(name) }
		}
		paths, called = append(paths, filepath.Join(dir, strconv.Itoa(i)+".o")), o.undefined
		if err := os.WriteFile(paths[i], content, 0o600); err != nil {
			return nil, err
		}
	}
	missing := slices.DeleteFunc(slices.Clone(called), func(name string) bool {
		_, known := r.missing.Load(name)
		return !symbolName.MatchString(name) || !known && (unusable == nil || !unusable(name))
	})
	output := filepath.Join(dir, "program")
	for retried := false; ; retried = true {
		result, err := r.config.Processes.Run(ctx, proc.Command{
			Path: r.platform.linker, Args: r.platform.linkerOptions(output, paths, missing),
			CPU: time.Minute, Memory: 4 << 30, Stderr: 1 << 20, Env: []string{"LC_ALL=C"}, Confine: Confine(r.config.Processes, dir),
		})
		if err != nil {
			return nil, err
		}
		if result.Succeeded() {
			return open(output, missing)
		}
		if err := DiskError(result.Stderr); err != nil {
			return nil, err
		}
		if result.Signal == syscall.SIGBUS || result.Signal == syscall.SIGXFSZ { // lld writes through a mapping
			return nil, setupError(fmt.Errorf("the linker could not write to %s: %s", os.TempDir(), result.Signal))
		}
		undefined := undefinedSymbol.FindAllSubmatch(result.Stderr, -1)
		if retried || len(undefined) == 0 {
			return nil, fmt.Errorf("linking failed: %s", firstLine(result))
		}
		for _, match := range undefined {
			r.missing.Store(string(match[1]), true)
			missing = append(missing, string(match[1]))
		}
	}
}

func firstLine(result proc.Result) string { return diagnose.ReadMessage(string(result.Stderr)).Text }

func (p platform) linkerOptions(output string, objects, missing []string) []string {
	// Every variable is reset between samples, so none may become read-only.
	options := []string{"-static", "-z", "norelro", "--no-demangle", "-o", output, "-L", p.libc, "-L", p.libgcc}
	if strings.Contains(filepath.Base(p.linker), "lld") {
		options = append(options, "--error-limit=0", "--threads=1")
	}
	for _, name := range missing {
		options = append(options, "--defsym="+name+"=fixpoint.missing")
	}
	start := filepath.Join(p.libc, "crti.o")
	end := filepath.Join(p.libc, "crtn.o")
	if p.startInLibgcc {
		start, end = filepath.Join(p.libgcc, "crti.o"), filepath.Join(p.libgcc, "crtn.o")
	}
	options = append(options, filepath.Join(p.libc, "crt1.o"), start, objects[0], "--start-group", "-lc", "-lgcc", "-lgcc_eh")
	return append(append(options, objects[1:]...), "-lm", "--end-group", end)
}

func open(path string, missing []string) (*executable, error) {
	// A confined linker cannot change the mode of its output.
	if err := os.Chmod(path, 0o700); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	symbols, err := file.Symbols()
	e := &executable{path, file, make(map[string]elf.Symbol, len(symbols)), missing}
	for _, s := range symbols {
		// Globals follow locals, and so win. Two locals of one name cannot be told apart.
		if _, twice := e.symbols[s.Name]; twice && elf.ST_BIND(s.Info) == elf.STB_LOCAL {
			s = elf.Symbol{}
		}
		e.symbols[s.Name] = s
	}
	return e, err
}

// initial returns the address of a variable and what it holds when the program starts.
func (e *executable) initial(name string) (address uint64, content []byte, ok bool) {
	s := e.symbols[testedPrefix+name]
	if s.Value == 0 || int(s.Section) >= len(e.file.Sections) || elf.ST_TYPE(s.Info) == elf.STT_TLS || s.Size > arenaSize {
		return 0, nil, false
	}
	section, content := e.file.Sections[s.Section], make([]byte, s.Size)
	if section.Flags&elf.SHF_WRITE == 0 {
		return 0, nil, false
	}
	if section.Type != elf.SHT_NOBITS {
		if _, err := section.ReadAt(content, int64(s.Value-section.Addr)); err != nil {
			return 0, nil, false
		}
	}
	return s.Value, content, true
}

// withProgram links objects to the runtime, and gives use the command that runs the result.
func (r *Runner) withProgram(ctx context.Context, objects []object, use func(proc.Command, *executable) error) error {
	dir, err := r.config.Processes.Scratch()
	if err != nil {
		return setupError(err)
	}
	defer os.RemoveAll(dir)
	e, err := r.link(ctx, dir, objects)
	if err != nil {
		return Classify(err)
	}
	command := proc.Command{Path: e.path, Memory: 2 << 30, Stderr: 4096, Confine: Confine(r.config.Processes)}
	if r.platform.emulator != "" {
		last := r.runtime
		if len(objects) > 0 {
			last = objects[len(objects)-1].content
		}
		options, err := r.platform.emulatorOptions(last)
		if err != nil {
			return err
		}
		command.Path, command.Args = r.platform.emulator, slices.Concat(options, []string{e.path})
	}
	return Classify(use(command, e))
}
