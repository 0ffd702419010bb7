package build

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/proc"
)

// An Installation is the LLVM that a compiler is built on.
type Installation struct {
	// Bins are the folders that may hold its own opt and llc.
	Bins []string
	// Major is its release, such as "19", or empty if that is not known.
	Major string
}

var majorVersion = regexp.MustCompile(`(?:version:?|LLD) (\d+)\.`)

func majorOf(banner string) string {
	match := majorVersion.FindStringSubmatch(banner)
	if match != nil {
		return match[1]
	}
	return ""
}

// InstallationOf returns that of clang or lld.
func InstallationOf(program, banner string) Installation {
	return Installation{[]string{filepath.Dir(installed.Resolve(program))}, majorOf(banner)}
}

// installation looks beside the compiler, beside its library, and where rustup puts LLVM's tools.
func (sus suspect) installation() Installation {
	major, _, _ := strings.Cut(sus.seen.Version, ".")
	llvm := Installation{Major: major}
	if sus.isForeign() {
		return llvm
	}
	program := sus.seen.Launch.Program
	if strings.Contains(filepath.Base(program), "clang") || strings.Contains(program, "llvm") {
		llvm.Bins = append(llvm.Bins, filepath.Dir(program))
	}
	if sus.seen.Library != "" {
		lib := filepath.Dir(sus.seen.Library)
		rustup, _ := filepath.Glob(filepath.Join(lib, "rustlib", "*", "bin")) // a folder with a bracket in its name has none
		llvm.Bins = slices.Concat(llvm.Bins, rustup, []string{filepath.Join(lib, "..", "bin")})
	}
	return llvm
}

// Tool returns the installation's opt, llc or mlir-opt, by its name on PATH if it has one. Failing that, it returns one of the
// same release, or "".
func (llvm Installation) Tool(ctx context.Context, runner *proc.Runner, name string) string {
	onPath := slices.Concat([]string{name + "-" + llvm.Major}, installed.Versions(name))
	var candidates []string
	for _, bin := range llvm.Bins {
		own := filepath.Join(bin, name)
		i := slices.IndexFunc(onPath, func(program string) bool { return installed.Same(program, own) })
		if i >= 0 {
			own = onPath[i]
		}
		candidates = append(candidates, own)
	}
	if llvm.Major != "" {
		candidates = append(candidates, onPath...)
	}
	for _, program := range candidates {
		if installed.Exists(program) && (llvm.Major == "" || releaseOf(ctx, runner, program) == llvm.Major) {
			return program
		}
	}
	return ""
}

// releaseOf returns "" for a tool that cannot run.
func releaseOf(ctx context.Context, runner *proc.Runner, program string) string {
	const longestBanner = 1 << 16
	c := proc.Command{Path: program, Args: []string{"--version"}, CPU: time.Minute, Memory: 1 << 30, Stdout: longestBanner}
	if runner.CanConfine() == nil {
		c.Confine = &proc.Confinement{}
	}
	result, _ := runner.Run(ctx, c)
	return majorOf(string(result.Stdout))
}

// others returns the installed tools of other releases: the later ones, which read all that it prints, and then the earlier.
// The nearest of each come first.
func (llvm Installation) others(ctx context.Context, runner *proc.Runner, name string) []string {
	own, _ := strconv.Atoi(llvm.Major)
	distance := map[string]int{}
	programs := slices.DeleteFunc(installed.Versions(name), func(program string) bool {
		const earlier = 1000
		release, err := strconv.Atoi(releaseOf(ctx, runner, program))
		distance[program] = release - own
		if release < own || own == 0 {
			distance[program] = earlier + own - release
		}
		return err != nil || release == own
	})
	slices.SortStableFunc(programs, func(a, b string) int { return distance[a] - distance[b] })
	return programs
}

// remedy says how to install a tool of the release.
func (llvm Installation) remedy(name string) string {
	isRustup := func(bin string) bool {
		_, err := os.Stat(filepath.Join(bin, "..", "lib"))
		return err == nil && strings.Contains(bin, "rustlib")
	}
	switch {
	case name == MLIROpt:
		return "install MLIR's tools, which Debian and Ubuntu have in the package mlir-" + llvm.Major + "-tools"
	case slices.ContainsFunc(llvm.Bins, isRustup):
		return "run `rustup component add llvm-tools`, or install the package llvm-" + llvm.Major
	}
	return "install LLVM's tools, which Debian and Ubuntu have in the package llvm-" + llvm.Major
}
