package driver

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// notForAnyInput matches the passes that print, or that serve one of MLIR's own tests and may fail on other input.
var notForAnyInput = regexp.MustCompile(`(^|-)(test|print|view|dump|snapshot)(-|$)`)

// Settings has one for each pass, and one for random pipelines.
func (t mlirOpt) Settings(vary []string) []judge.Setting { return t.settingsOnce(vary, t.listSettings) }

func (t mlirOpt) listSettings(vary aspects) (settings []judge.Setting) {
	open := len(t.passes()) == 0
	program := "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}\n"
	if t.probe(t.bare(), program).Ending != judge.Finished {
		program = emptyModule
	}
	running := func(names ...string) toolcmd.Command {
		var passes []toolcmd.Pass
		for _, name := range names {
			passes = append(passes, toolcmd.Pass{Text: name})
		}
		return t.WithPasses(passes).Command()
	}
	var vetted []string
	total := 0
	for _, option := range section(t.probe(t.bare("--help"), "").Stdout, "    Passes:", 6) {
		name, weight := strings.TrimPrefix(option, "--"), 1
		if name == option || notForAnyInput.MatchString(name) || !t.mayDraw(option) {
			continue
		}
		// Only a pass that is known to preserve meaning can be found to miscompile.
		effect, _ := t.bare(option).Effect()
		if effect == toolcmd.Preserves {
			vetted, weight = append(vetted, name), 4
		}
		total += weight
		if vary.has(judge.VaryPasses, open) {
			settings = append(settings, judge.Setting{Name: name, Weight: weight, Draw: func(*rand.Rand) (toolcmd.Command, bool) {
				return running(name), t.takes(running(name), program)
			}})
		}
	}
	// A conversion comes last, since few passes take what it leaves.
	last := slices.Clone(vetted)
	vetted = slices.DeleteFunc(vetted, func(name string) bool { return strings.HasPrefix(name, "convert-") })
	if !vary.has(judge.VaryPipelines, open) || len(vetted) == 0 {
		return settings
	}
	// Real pipelines run these between all others.
	tidying := slices.DeleteFunc([]string{toolcmd.Canonicalize, "cse"}, func(name string) bool { return !slices.Contains(vetted, name) })
	if len(tidying) > 0 {
		vetted = append(vetted, slices.Repeat(tidying, 1+len(vetted)/4)...)
	}
	return append(settings, judge.Setting{Name: "pipelines", Weight: total, Draw: func(random *rand.Rand) (toolcmd.Command, bool) {
		return t.firstTaken(program, func() toolcmd.Command {
			return running(slices.Compact([]string{pick(random, vetted), pick(random, vetted), pick(random, last)})...)
		})
	}})
}
