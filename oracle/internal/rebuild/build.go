package rebuild

import (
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

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

const (
	// The build is known to finish, and --timeout and --memory are for the program. These only stop a runaway.
	buildCPU    = 10 * time.Minute
	buildMemory = 16 << 30
	// keptLog holds the bisection log of about half a million passes.
	keptLog = 64 << 20

	objectName = "object.o"
)

// errNotBuilt marks a command that the compiler did not carry out.
var errNotBuilt = errors.New("the build fails")

// unlessNotBuilt drops the error of a variant that the search can do without.
func unlessNotBuilt(err error) error {
	if errors.Is(err, errNotBuilt) {
		return nil
	}
	return err
}

// execute runs a command of the build, which may write only in the scratch folder.
func (s *session) execute(ctx context.Context, words []string) (ending.Run, error) {
	// A compiler's name may be a link to ccache, and rustc has sanitizers only with the options of nightly builds.
	environment := slices.Concat(s.Command.Env, []string{"CCACHE_DISABLE=1", "RUSTC_ICE=0"})
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-Zsanitizer") }) {
		environment = append(environment, "RUSTC_BOOTSTRAP=1")
	}
	c := proc.Command{
		Path: "env", Args: slices.Concat(environment, words), Dir: s.folder,
		CPU: max(buildCPU, s.limits.CPU), Memory: max(buildMemory, s.limits.Memory), Stdout: keptLog, Stderr: keptLog,
		Confine: &proc.Confinement{Writable: []string{s.scratch}, Children: true},
	}
	result, err := s.processes.Run(ctx, c)
	if err != nil {
		return ending.Run{}, err
	}
	r, err := ending.Of(ending.Facts{Result: result, Command: toolcmd.New(words[0]), MemoryLimit: c.Memory})
	if err != nil || r.Ending == judge.Finished {
		return r, err
	}
	cause := cmp.Or(string(linkerError.Find(r.Stderr)), r.Message, r.Why(words[0]))
	return r, fmt.Errorf("%w: %s", errNotBuilt, strings.TrimPrefix(cause, "env: "))
}

// linkerError matches the cause of a link's failure, of which the driver says only that there was one.
var linkerError = regexp.MustCompile(`(?:undefined (?:reference|symbol)|multiple definition|duplicate symbol|cannot find|unable to find library).*`)

// newPath returns a path in a new folder of its own.
func (s *session) newPath(name string) (string, error) {
	folder, err := os.MkdirTemp(s.scratch, "")
	return filepath.Join(folder, name), err
}

// compile returns the object of a source, and what the compiler printed if it had to be run.
func (s *session) compile(ctx context.Context, source string, v variant) (path string, log []byte, err error) {
	key := toolcmd.Quote(s.compiler.compile(source, v, object, "")...)
	s.mu.Lock()
	path = s.objects[key]
	s.mu.Unlock()
	if path != "" {
		return path, nil, nil
	}
	path, err = s.newPath(objectName)
	if err != nil {
		return "", nil, err
	}
	r, err := s.execute(ctx, s.compiler.compile(source, v, object, path))
	if err != nil {
		return "", nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects[key] = path
	return path, r.Stderr, nil
}

// compileAll returns the object of each source.
func (s *session) compileAll(ctx context.Context, v variant) ([]string, error) {
	objects := make([]string, len(s.compiler.sources()))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, s.options.Jobs))
	for i, source := range s.compiler.sources() {
		group.Go(func() (err error) {
			objects[i], _, err = s.compile(ctx, source, v)
			return err
		})
	}
	return objects, group.Wait()
}

// link returns the program, and what the linker printed.
func (s *session) link(ctx context.Context, objects []string, v variant) (program string, log []byte, err error) {
	program, err = s.newPath(filepath.Base(s.compiler.output()))
	if err != nil {
		return "", nil, err
	}
	words := s.compiler.link(objects, v, program)
	if words == nil {
		program = objects[0]
	} else {
		r, err := s.execute(ctx, words)
		if err != nil {
			return "", nil, err
		}
		log = r.Stderr
	}
	return program, log, os.Chmod(program, 0o700) //nolint:gosec // a confined linker cannot make it executable
}

// build returns the whole program under a variant.
func (s *session) build(ctx context.Context, v variant) (string, error) {
	objects, err := s.compileAll(ctx, v)
	if err != nil {
		return "", err
	}
	program, _, err := s.link(ctx, objects, v)
	return program, err
}

// listing returns a source as IR or as assembly.
func (s *session) listing(ctx context.Context, source string, v variant, f form) ([]byte, error) {
	path, err := s.newPath("listing" + string(f))
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(filepath.Dir(path))
	_, err = s.execute(ctx, s.compiler.compile(source, v, f, path))
	if err != nil {
		return nil, err
	}
	// rustc leaves a small module for its allocator too.
	var largest []byte
	for _, file := range filesIn(filepath.Dir(path), string(f)) {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if len(text) > len(largest) {
			largest = text
		}
	}
	return largest, nil
}

// filesIn lists the files below a folder whose names have the suffix.
func filesIn(folder, suffix string) (files []string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is not listed
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, suffix) {
			files = append(files, path)
		}
		return nil
	})
	return files
}
