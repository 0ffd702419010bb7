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

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

// executable is a linked program.
type executable struct {
	path    string
	file    *elf.File
	symbols map[string]elf.Symbol
	// missing lists the functions that end a script when they are called.
	missing []string
}

var (
	undefinedSymbol = regexp.MustCompile("undefined (?:hidden )?(?:symbol: |reference to [`'])([\\w.$]+)")
	// symbolName matches what can be given to --defsym, which takes an expression.
	symbolName = regexp.MustCompile(`^[\w.$]+$`)
	// linkerSymbol matches what the linker defines by itself.
	linkerSymbol = regexp.MustCompile(`^(_GLOBAL_OFFSET_TABLE_|\.TOC\.|_gp_disp|__gnu_local_gp|_gp)$`)
)

// link joins the code under test with its harness. The libraries come in only if the code needs them, may call them,
// and they are installed. A call that nothing serves ends a script in a way of its own, so that it spoils only the
// function that makes it.
func (r *Runner) link(ctx context.Context, dir string, objects []object, fitsLibraries bool) (*executable, error) {
	var paths, called []string
	for i, o := range objects {
		paths, called = append(paths, filepath.Join(dir, strconv.Itoa(i)+".o")), append(called, o.undefined...)
		err := os.WriteFile(paths[i], o.content, 0o600)
		if err != nil {
			return nil, err
		}
	}
	called = slices.DeleteFunc(called, func(name string) bool { return !symbolName.MatchString(name) || linkerSymbol.MatchString(name) })
	missing := slices.DeleteFunc(slices.Clone(called), func(name string) bool {
		_, known := r.missing.Load(name)
		return r.platform.libc != "" && fitsLibraries && !known && (r.config.Unusable == nil || !r.config.Unusable(name))
	})
	output, withLibraries := filepath.Join(dir, "program"), len(missing) < len(called)
	for retried := false; ; retried = true {
		result, err := r.config.Processes.Run(ctx, proc.Command{
			Path: r.platform.linker, Args: r.platform.linkerOptions(output, paths, missing, withLibraries),
			CPU: time.Minute, Memory: 4 << 30, Stderr: 1 << 20, Env: []string{"LC_ALL=C"}, Confine: Confine(r.config.Processes, dir),
		})
		if err != nil {
			return nil, err
		}
		if result.Succeeded() {
			return open(output, missing)
		}
		err = DiskError(result.Stderr)
		if err != nil {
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

func (p *platform) linkerOptions(output string, objects, missing []string, withLibraries bool) []string {
	// Every variable is reset between samples, so none may become read-only.
	options := []string{"-static", "-z", "norelro", "--no-demangle", "-o", output}
	if strings.Contains(filepath.Base(p.linker), "lld") {
		options = append(options, "--error-limit=0", "--threads=1")
	}
	for _, name := range missing {
		options = append(options, "--defsym="+name+"="+harnessPrefix+"fixpoint.missing")
	}
	if !withLibraries {
		return slices.Concat(options, []string{"--entry=" + harnessPrefix + "fixpoint.start"}, objects)
	}
	ends := p.libc
	if p.startInLibgcc {
		ends = p.libgcc
	}
	return slices.Concat(
		options, []string{"--defsym=main=" + harnessPrefix + "fixpoint.main", "-L", p.libc, "-L", p.libgcc},
		[]string{filepath.Join(p.libc, "crt1.o"), filepath.Join(ends, "crti.o"), "--start-group", "-lc", "-lgcc", "-lgcc_eh"},
		objects, []string{"-lm", "--end-group", filepath.Join(ends, "crtn.o")},
	)
}

func open(path string, missing []string) (*executable, error) {
	// A confined linker cannot change the mode of its output.
	err := os.Chmod(path, 0o700)
	if err != nil {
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
		_, twice := e.symbols[s.Name]
		if twice && elf.ST_BIND(s.Info) == elf.STB_LOCAL {
			s = elf.Symbol{}
		}
		e.symbols[s.Name] = s
	}
	return e, err
}

// symbolOf returns the symbol of a name that may be quoted. One that has escapes is not found.
func symbolOf(name string) string { return strings.Trim(name, `"`) }

func (e *executable) arena() uint64 { return e.symbols[harnessPrefix+"fixpoint.arena"].Value }

// code returns some bytes of the program's instructions, or nil if there are none at that address.
func (e *executable) code(address uint64, size int) []byte {
	code := make([]byte, size)
	for _, section := range e.file.Sections {
		if section.Flags&elf.SHF_EXECINSTR == 0 || address-section.Addr >= section.Size {
			continue
		}
		_, err := section.ReadAt(code, int64(address-section.Addr))
		if err == nil {
			return code
		}
	}
	return nil
}

// variable returns the address of a variable and what it holds when the program starts, as far as they are known.
func (e *executable) variable(g *ir.Global) variable {
	prefix := testedPrefix
	if g.Init == nil {
		prefix = harnessPrefix
	}
	s := e.symbols[prefix+symbolOf(g.Name)]
	if s.Value == 0 || int(s.Section) >= len(e.file.Sections) || elf.ST_TYPE(s.Info) == elf.STT_TLS {
		return variable{}
	}
	section := e.file.Sections[s.Section]
	if section.Flags&elf.SHF_WRITE == 0 || s.Size > arenaSize {
		return variable{address: s.Value}
	}
	content := make([]byte, s.Size)
	if section.Type == elf.SHT_NOBITS {
		return variable{s.Value, content}
	}
	_, err := section.ReadAt(content, int64(s.Value-section.Addr))
	if err != nil {
		return variable{address: s.Value}
	}
	return variable{s.Value, content}
}

// withProgram links objects, and gives use the result.
func (r *Runner) withProgram(ctx context.Context, objects []object, fitsLibraries bool, use func(*executable) error) error {
	dir, err := r.config.Processes.Scratch()
	if err != nil {
		return setupError(err)
	}
	defer os.RemoveAll(dir)
	e, err := r.link(ctx, dir, objects, fitsLibraries)
	if err != nil {
		return Classify(err)
	}
	return Classify(use(e))
}
