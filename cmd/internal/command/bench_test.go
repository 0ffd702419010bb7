package command_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

const (
	optimizer = "opt-22 -O2"
	combiner  = "opt-22 -passes=instcombine<no-verify-fixpoint>"
	backEnd   = "llc-22"
	baseline  = "opt-22 -O1"
)

// A job is one thing that users do, in both ways of doing it.
type job struct {
	name string
	// alone is the compiler by itself, on the same code without a bug.
	alone []string
	// line follows `fixpoint`, and ends with status.
	line   []string
	status int
	api    func(context.Context) error
}

// BenchmarkCommands times each job on real code of three sizes. The metric x-compiler divides that by the compiler's own time.
func BenchmarkCommands(b *testing.B) {
	testenv.Need(b, "clang-22", "llvm-link-22", "opt-22", "llc-22")
	const tiny, usual, large = 400, 4_000, 40_000
	units := compileSources(b, 2*large)
	for _, size := range []int{tiny, usual, large} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			in := makeInputs(b, units, size)
			for _, j := range jobs(b, in) {
				b.Run(j.name+"/line", func(b *testing.B) { j.time(b, in, func() error { return j.runLine(b.Context(), in) }) })
				b.Run(j.name+"/api", func(b *testing.B) { j.time(b, in, func() error { return j.api(b.Context()) }) })
			}
		})
	}
}

func (j job) time(b *testing.B, in inputs, run func() error) {
	b.Chdir(in.dir) // the builds write their objects there
	start := time.Now()
	mustRun(b, j.alone...)
	alone := time.Since(start)
	for b.Loop() {
		err := run()
		if err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(alone), "x-compiler")
}

func (j job) runLine(ctx context.Context, in inputs) error {
	command := exec.CommandContext(ctx, "fixpoint", j.line...)
	command.Dir = in.dir
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != j.status {
		return fmt.Errorf("%w: %.500s", cmp.Or(err, errors.New("it found nothing")), out)
	}
	return nil
}

func jobs(b *testing.B, in inputs) []job {
	optimizing, combining := fields(optimizer, "-S", in.source), fields(combiner, "-S", in.source)
	check := func(name, target, file string) job {
		text := mustRead(b, file)
		api := on(target, func(ctx context.Context, t *oracle.Target) error {
			_, err := t.Check(ctx, file, text, oracle.CheckOptions{})
			return err
		})
		return job{name, fields(target, file, "-o", "-"), fields("check --target", target, file), 0, api}
	}
	shrink := func(name, file string) job {
		text := mustRead(b, file)
		api := on(combiner, func(ctx context.Context, t *oracle.Target) error {
			_, err := reduce.Reduce(ctx, t, text, reduce.Options{NoExplain: true})
			return err
		})
		return job{name, combining, fields("reduce --no-explain --target", combiner, file), 0, api}
	}
	source, optimized, hang := mustRead(b, in.source), mustRead(b, in.optimized), mustRead(b, in.hang)
	return []job{
		check("check-opt", optimizer, in.source),
		check("check-llc", backEnd, in.optimized),
		{"check-build", in.build, append(fields("check --"), in.build...), 0, func(ctx context.Context) error {
			_, err := oracle.CheckBuild(ctx, in.build, oracle.BuildOptions{})
			return err
		}},
		{"compare", optimizing, fields("compare", in.source, in.optimized), 0, func(ctx context.Context) error {
			_, err := oracle.Compare(ctx, in.source, source, in.optimized, optimized)
			return err
		}},
		{"explain", combining, fields("explain --target", combiner, in.hang), 1, on(combiner, func(ctx context.Context, t *oracle.Target) error {
			_, err := reduce.Explain(ctx, t, hang, reduce.Options{})
			return err
		})},
		shrink("reduce-hang", in.hang),
		shrink("reduce-crash", in.crash),
		shrink("reduce-miscompile", in.miscompile),
		{"diff", optimizing, fields("diff --target", optimizer, "--baseline", baseline, in.source), 0, func(ctx context.Context) error {
			differ, err := oracle.NewDiffer(ctx, oracle.DiffOptions{Target: optimizer, Baseline: baseline}, oracle.Limits{})
			if err != nil {
				return err
			}
			defer differ.Close()
			_, err = differ.Text(ctx, in.source, source)
			return err
		}},
		{
			"fuzz-seeds", combining, fields("fuzz --count 200 --seed 1 --no-reduce --target", combiner, "--seeds", in.optimized, "--db", in.store), 0,
			on(combiner, func(ctx context.Context, t *oracle.Target) error {
				return inStore(filepath.Join(in.dir, "other"), func(store *corpus.Store) error {
					settings := fuzz.Settings{Targets: []*oracle.Target{t}, Seeds: []string{in.optimized}, Count: 200, NoReduce: true}
					_, err := fuzz.Run(ctx, store, settings)
					return err
				})
			}),
		},
		{"seeds-export", combining, fields("seeds export -o kept --db", in.store), 0, func(context.Context) error {
			return inStore(in.store, func(store *corpus.Store) error {
				_, _, err := fuzz.ExportSeeds(store)
				return err
			})
		}},
		{"report", combining, fields("report -o report.html --db", in.store), 0, func(context.Context) error {
			return inStore(in.store, func(store *corpus.Store) error { return store.WriteReport(io.Discard) })
		}},
	}
}

// on opens the target for each run, as the command line has to.
func on(spec string, run func(context.Context, *oracle.Target) error) func(context.Context) error {
	return func(ctx context.Context) error {
		target, err := oracle.NewTarget(ctx, spec, oracle.Limits{})
		if err != nil {
			return err
		}
		defer target.Close()
		return run(ctx, target)
	}
}

func inStore(dir string, run func(*corpus.Store) error) error {
	store, err := corpus.Hold(dir)
	if err != nil {
		return err
	}
	return errors.Join(run(store), store.Close())
}
