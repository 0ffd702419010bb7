package build

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// savedFile is a module that lld or rustc has written because it was told to save its temporary files.
type savedFile struct {
	path    string
	written time.Time
}

func savedIn(dir string) (files []savedFile) {
	if dir == "" {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // what cannot be read was not saved
		if err != nil || !strings.HasSuffix(path, ".bc") && !strings.HasSuffix(path, ".rcgu.o") {
			return nil //nolint:nilerr // as above
		}
		if info, err := entry.Info(); err == nil && !info.ModTime().Equal(extracted()) {
			files = append(files, savedFile{path, info.ModTime()})
		}
		return nil
	})
	return files
}

// extracted is the time given to the inputs that lie among saved files.
func extracted() time.Time { return time.Unix(1, 0) }

// A step is what a compiler does to a module after it has saved it under a suffix. One with no stage runs no passes.
type step struct {
	suffix, stage string
	// options are those of the commands that may repeat it.
	options [][]string
}

// unfinished returns the modules whose last saved form was given to a stage, the latest first. The steps are in
// the order in which they run, and no suffix but the last two may end another.
func unfinished(dir string, steps []step) (suspects []suspect) {
	type reached struct {
		savedFile
		step int
	}
	modules := map[string]reached{}
	for _, file := range savedIn(dir) {
		if i := slices.IndexFunc(steps, func(s step) bool { return strings.HasSuffix(file.path, s.suffix) }); i >= 0 {
			if module := strings.TrimSuffix(file.path, steps[i].suffix); i >= modules[module].step {
				modules[module] = reached{file, i}
			}
		}
	}
	var all []reached
	for _, m := range modules {
		all = append(all, m)
	}
	slices.SortFunc(all, func(a, b reached) int {
		return cmp.Or(b.written.Compare(a.written), a.step-b.step, cmp.Compare(a.path, b.path))
	})
	for _, m := range all {
		if s := steps[m.step]; s.stage != "" {
			suspects = append(suspects, suspect{stage: s.stage, file: m.path, options: s.options})
		}
	}
	return suspects
}

func (s suspect) outcome(source string) (*Outcome, error) {
	program, err := os.ReadFile(s.file)
	return &Outcome{Stage: s.stage, Source: source, Program: program, Extension: filepath.Ext(s.file)}, err
}
