package build

import (
	"context"
	"os"
	"slices"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// A standalone is one way to get a source that needs no other file.
type standalone struct {
	// print writes it to the file that follows. If print has no words, the source is taken as it is.
	print job
	// compile runs the front end on the file that follows, and writes nothing.
	compile Command
}

// frontend returns the outcome of a front end that failed, with the first form of its source on which it still does.
func (s *session) frontend(ctx context.Context, seen run, source, extension string, forms ...standalone) (*Outcome, error) {
	result, err := s.judge(ctx, seen)
	if err != nil || !result.Verdict.IsFailure() {
		return &Outcome{Result: result}, err
	}
	o := &Outcome{Result: result, Stage: Frontend, Source: source, Extension: extension, Stderr: string(seen.Stderr)}
	for _, form := range forms {
		file := s.Path(source)
		if form.print.Words != nil {
			file = s.inScratch("source" + extension)
			form.print.Words = append(slices.Clip(form.print.Words), file)
			r, err := s.run(ctx, form.print, 0)
			if err != nil {
				return nil, err
			}
			if !r.finished() {
				continue
			}
		}
		program, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		// As under C-Vise, it is compiled far from its tree.
		check := job{Command: form.compile}
		check.Dir, check.Words = s.scratch, append(slices.Clip(check.Words), s.inScratch("source"+extension))
		err = os.WriteFile(check.Words[len(check.Words)-1], program, 0o600)
		if err != nil {
			return nil, err
		}
		cpu := s.Limits.CPU
		if result.Evidence == verdict.Timeout {
			cpu = min(cpu, hangAfter)
		}
		r, err := s.run(ctx, check, cpu)
		if err != nil {
			return nil, err
		}
		fails := r.kind() == result.Verdict
		if fails || o.Program == nil {
			o.Program, o.Rerun = program, form.compile
		}
		if fails {
			return o, nil
		}
	}
	o.note("The source that is kept does not fail outside its tree, so the script needs the build's own files and options.")
	return o, nil
}
