package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Files compares the files, and the tests below the folders. If the context ends or a tool is missing, it returns what it
// has with the error.
func (d *Differ) Files(ctx context.Context, paths []string) (all Report, _ error) {
	files, err := d.find(paths)
	if err != nil {
		return all, err
	}
	reports := make([]Report, len(files))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(max(1, d.options.Jobs))
	var mu sync.Mutex
	for i, file := range files {
		group.Go(func() error {
			err := d.load(running, file, &reports[i])
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			all.Files++
			if d.options.Progress != nil {
				d.options.Progress(all.Files, len(files))
			}
			return nil
		})
	}
	err = group.Wait()
	for _, r := range reports {
		all.Functions, all.Skipped = append(all.Functions, r.Functions...), append(all.Skipped, r.Skipped...)
		all.Runs, all.Compared = all.Runs+r.Runs, all.Compared+r.Compared
		err = cmp.Or(err, r.untested)
	}
	countCycles(ctx, all.Functions)
	nameCauses(all.Functions)
	return all, cmp.Or(err, ctx.Err())
}

// find lists the files, and the tests below the folders. As in lit, a folder called Inputs holds none.
func (d *Differ) find(paths []string) (files []string, _ error) {
	extensions := []string{".ll", ".mlir", ".mir"}
	tool := d.given[target].Tool
	if tool.MLIR {
		extensions = []string{".mlir"}
	} else if tool.Standard {
		extensions = []string{".ll", ".bc"}
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil && root != "-" {
			return nil, err
		}
		if root == "-" || !info.IsDir() {
			files = append(files, root)
			continue
		}
		// The separator makes the walk enter a folder that is named by a link.
		err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir() && entry.Name() == "Inputs" && d.options.Lit:
				return fs.SkipDir
			case entry.Type()&^fs.ModeSymlink == 0 && slices.Contains(extensions, filepath.Ext(path)):
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no file that ends in %s", strings.Join(paths, ", "), strings.Join(extensions, " or "))
	}
	return files, nil
}

// load reads a file and compares it. One that cannot be read is unknown.
func (d *Differ) load(ctx context.Context, file string, r *Report) error {
	text, _, err := irtext.Load(file) // both sides go without the same metadata
	if err != nil {
		r.Functions = []Function{{File: file, Status: Unknown, Reason: err.Error()}}
		r.untested = unreadable(err)
		return nil
	}
	return d.file(ctx, file, text, r)
}

// file compares each run of one file.
func (d *Differ) file(ctx context.Context, name string, text []byte, r *Report) error {
	test := lit.Given(d.given[target], text)
	if d.options.Lit {
		var err error
		test, err = lit.Read(name, text)
		if errors.Is(err, lit.ErrNone) {
			r.Skipped = append(r.Skipped, Skipped{File: name, Reason: "it has no RUN line"})
		}
	}
	for _, s := range test.Skipped {
		r.Skipped = append(r.Skipped, Skipped{name, s.Line, s.Reason})
	}
	for _, run := range test.Runs {
		u, err := d.unit(ctx, name, run)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errNoOrder):
			r.Skipped = append(r.Skipped, Skipped{name, run.Line, err.Error()})
			continue
		case err != nil:
			r.Functions = append(r.Functions, u.function("", Unknown, err.Error()))
			if errors.Is(err, judge.ErrSetup) {
				r.untested = cmp.Or(r.untested, err)
			}
			continue
		}
		r.Runs++
		err = u.diff(ctx, r)
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Differ) unit(ctx context.Context, file string, run lit.Run) (u unit, err error) {
	u = unit{file: file, line: run.Line, limit: d.limit, expectsFailure: run.Fails, expectsCrash: run.Crashes}
	commands := d.given
	if d.options.Lit {
		commands = [2]toolcmd.Command{run.Command.Command, run.Command.Command}
	}
	for i, c := range commands {
		var failed error
		u.sides[i], failed = d.side(ctx, i, c)
		if failed != nil {
			u.sides[i].command, err = c, cmp.Or(err, failed)
		}
	}
	if err != nil {
		return u, err
	}
	u.Part, err = run.Input(func(c toolcmd.Command, input []byte) ([]byte, error) { return d.prepare(ctx, c, input) })
	return u, err
}

// prepare runs an earlier command of a pipeline once for both sides, so that a change is laid on the compiler which makes
// it. The baseline's output is preferred, since a newer compiler reads that of an older one.
func (d *Differ) prepare(ctx context.Context, c toolcmd.Command, input []byte) ([]byte, error) {
	outputOf := func(which int) ([]byte, error) {
		s, err := d.side(ctx, which, c)
		if err != nil && !errors.Is(err, errNoOrder) {
			return nil, err
		}
		return judge.Output(ctx, s.target, input)
	}
	output, err := outputOf(baseline)
	if err != nil {
		return outputOf(target)
	}
	return output, nil
}

// unreadable returns the error if the machine is the reason that a file could not be read, and nil if its content is.
func unreadable(err error) error {
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.EIO) || errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}
