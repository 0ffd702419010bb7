package rebuild

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A unit is the one run of LLVM that goes wrong: that of a source, or that of a link with LTO.
type unit struct {
	*session
	name string
	// index is the place of the source, or inLinker.
	index int
	// objects are those of a build that misbehaves.
	objects []string
}

const inLinker = -1

// findUnit returns nil, with a note, if variants cannot tell.
func (s *session) findUnit(ctx context.Context) (*unit, error) {
	given, err := s.compileAll(ctx, variant{})
	if err != nil {
		return nil, err
	}
	reference, err := s.compileAll(ctx, s.reference)
	if err != nil {
		return nil, err
	}
	// With n, the first n sources are compiled as given and the rest as in the reference.
	mixed := func(n int) []string { return slices.Concat(given[:n], reference[n:]) }
	usable, err := s.checkEnds(ctx, given, reference)
	if err != nil || !usable {
		return nil, err
	}
	c, ok := s.compiler.(*clang)
	if ok && c.usesLTO() {
		link := &unit{s, c.output(), inLinker, given}
		behaves, _, err := link.try(ctx, link.limited(0))
		if err != nil || behaves {
			return link, err
		}
	}
	n, err := firstBad(0, len(given), func(n int) (bool, error) { return s.linksWell(ctx, mixed(n)) })
	if err != nil {
		return nil, err
	}
	u := &unit{s, s.compiler.sources()[n-1], n - 1, slices.Clone(reference)}
	u.objects[u.index] = given[u.index]
	if n == 1 {
		return u, nil
	}
	// A fault may show only together with the optimized code of earlier files.
	behaves, err := s.linksWell(ctx, u.objects)
	if behaves {
		u.objects = mixed(n)
	}
	return u, err
}

// checkEnds reports whether the two ends of a bisection still differ when they run as variants do.
func (s *session) checkEnds(ctx context.Context, given, reference []string) (bool, error) {
	program, _, err := s.link(ctx, reference, variant{})
	if err != nil {
		return false, err
	}
	b, err := s.run(ctx, program, confined, s.patience)
	if err != nil {
		return false, err
	}
	if !b.equals(s.expected) {
		_, does := contrast(s.expected, b)
		s.unsettled("It was not narrowed down. Variants are confined, so they can open no socket and create files only in the working folder. " +
			"Run like that, even the reference " + does + b.complaint() + ".")
		return false, nil
	}
	behaves, err := s.linksWell(ctx, given)
	if behaves {
		s.unsettled("It was not narrowed down, because the build misbehaves only some of the time.")
	}
	return !behaves, err
}

func (s *session) linksWell(ctx context.Context, objects []string) (bool, error) {
	program, _, err := s.link(ctx, objects, variant{})
	if err != nil {
		return false, err
	}
	defer discard(program)
	return s.behaves(ctx, program)
}

// discard removes a program that is needed no more, since dozens are linked and each may be large. One that a compiler
// has made without a link stays, as any object does.
func discard(program string) {
	if filepath.Base(program) != objectName {
		_ = os.Remove(program) // the scratch folder goes in the end
	}
}

// firstBad halves the range between a good number and a bad one, and returns a bad number that follows a good one.
func firstBad(good, bad int, isGood func(int) (bool, error)) (int, error) {
	for bad-good > 1 {
		middle := good + (bad-good)/2
		behaves, err := isGood(middle)
		if err != nil {
			return 0, err
		}
		if behaves {
			good = middle
		} else {
			bad = middle
		}
	}
	return bad, nil
}

// passing returns the flags that give options to the unit's LLVM.
func (u *unit) passing(options ...string) []string {
	if u.index != inLinker {
		return u.compiler.passing(options...)
	}
	// lld and the plugin for GNU's linkers both know this spelling. Threads would number the passes by chance.
	return []string{"-Wl,-plugin-opt=jobs=1,-plugin-opt=" + strings.Join(options, ",-plugin-opt=")}
}

// rebuilt returns the program with more flags for the unit alone, and what its compiler printed.
func (u *unit) rebuilt(ctx context.Context, source string, flags []string) (program string, log []byte, err error) {
	if u.index == inLinker {
		return u.link(ctx, u.objects, variant{linking: flags})
	}
	objects := slices.Clone(u.objects)
	objects[u.index], log, err = u.compile(ctx, source, variant{compiling: flags})
	if err != nil {
		return "", nil, err
	}
	program, _, err = u.link(ctx, objects, variant{})
	return program, log, err
}

// try reports whether the program behaves with more flags for the unit, and returns what its compiler printed.
func (u *unit) try(ctx context.Context, flags []string) (behaves bool, log []byte, err error) {
	program, log, err := u.rebuilt(ctx, u.name, flags)
	if err != nil {
		return false, nil, err
	}
	defer discard(program)
	behaves, err = u.behaves(ctx, program)
	return behaves, log, err
}

// modules returns the IR that the unit's optimizer makes under some flags. ThinLTO makes several modules.
func (u *unit) modules(ctx context.Context, flags []string) (modules [][]byte, err error) {
	if u.index != inLinker {
		text, err := u.listing(ctx, u.name, variant{compiling: flags}, irText)
		return [][]byte{text}, err
	}
	program, _, err := u.rebuilt(ctx, "", append(flags, "-Wl,-plugin-opt=save-temps"))
	if err != nil {
		return nil, err
	}
	discard(program)
	for _, file := range filesIn(u.scratch, ".precodegen.bc") {
		text, err := u.listing(ctx, file, variant{compiling: []string{"-fno-lto", "-Xclang", "-disable-llvm-passes"}}, irText)
		err = errors.Join(err, os.Remove(file))
		if err != nil {
			return nil, err
		}
		modules = append(modules, text)
	}
	return modules, nil
}
