package driver

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// loopProgram gives a pass of any kind something to run on.
const loopProgram = "define i32 @f(i32 %n) {\nentry:\n  br label %loop\nloop:\n  %i = phi i32 [ 0, %entry ], [ %j, %loop ]\n" +
	"  %j = add i32 %i, 1\n  %more = icmp ult i32 %j, %n\n  br i1 %more, label %loop, label %exit\nexit:\n  ret i32 %j\n}\n"

var (
	// notOptimizing matches the passes that print, check or fail on purpose, or that need a profile or one runtime.
	notOptimizing = regexp.MustCompile(`^(print|dot-|view-|verify|no-op-|invalidate|trigger-|lint$|pgo-|ctx-|objc-|hipstdpar-|dxil-|` +
		`strip|coro-|embed-|hardware-loops)|prof|debugify|-eh-prepare$|-eval$|machine`)
	// freeParameter matches those that need no value and turn on no check.
	freeParameter  = regexp.MustCompile(`^[a-z-]+$`)
	levelParameter = regexp.MustCompile(`^O[1-3sz]$`)
)

// listedPass is a pass as opt lists it.
type listedPass struct {
	name string
	// within is the adaptor that it needs in a pipeline of the module.
	within             []string
	parameters, levels []string
}

// listPasses reads what --print-passes says.
func listPasses(help []byte) (passes []listedPass) {
	for _, kind := range []struct{ heading, within string }{
		{"Function", "function"}, {"Loop", "function"}, {"LoopNest", "function"}, {"CGSCC", "cgscc"}, {"Module", ""},
	} {
		for _, text := range slices.Concat(section(help, kind.heading+" passes:", 2), section(help, kind.heading+" passes with params:", 2)) {
			listed := toolcmd.Pass{Text: text}
			p := listedPass{name: listed.Name(), within: strings.Fields(kind.within)}
			for parameter := range strings.SplitSeq(listed.Parameters(), ";") {
				if levelParameter.MatchString(parameter) {
					p.levels = append(p.levels, parameter)
				} else if freeParameter.MatchString(parameter) && !strings.Contains(parameter, "verify") {
					p.parameters = append(p.parameters, parameter)
				}
			}
			if !notOptimizing.MatchString(p.name) && !slices.ContainsFunc(passes, func(q listedPass) bool { return q.name == p.name }) {
				passes = append(passes, p)
			}
		}
	}
	return passes
}

// isPipeline reports whether the pass stands for many, as default<O2> does.
func (p listedPass) isPipeline() bool { return len(p.within) == 0 && len(p.levels) > 0 }

func (p listedPass) with(parameters ...string) toolcmd.Pass {
	return toolcmd.Pass{Within: p.within, Text: strings.TrimSuffix(p.name+"<"+strings.Join(parameters, ";")+">", "<>")}
}

func (p listedPass) plain() toolcmd.Pass { return p.with(p.levels[:min(1, len(p.levels))]...) }

func (p listedPass) draw(random *rand.Rand) toolcmd.Pass {
	var parameters []string
	if len(p.levels) > 0 {
		parameters = append(parameters, pick(random, p.levels))
	}
	if len(p.parameters) > 0 && !p.isPipeline() {
		for range random.IntN(2 + len(p.parameters)/2) {
			parameters = append(parameters, pick(random, p.parameters))
		}
	}
	return p.with(slices.Compact(parameters)...)
}

// Settings has one for each pass, one for each of opt's own pipelines, and one for random pipelines.
func (t opt) Settings(vary []string) []judge.Setting { return t.settingsOnce(vary, t.listSettings) }

func (t opt) listSettings(vary aspects) (settings []judge.Setting) {
	s := optSettings{opt: t, all: slices.Contains(vary, judge.VaryAll)}
	if s.all && !t.command.Has("mcpu", "mattr", "data-layout") {
		s.targets = t.costModels()
	}
	// Before LLVM 15, a pass could be an option of its own.
	passes := listPasses(t.probe(t.bare("--print-passes"), "").Stdout)
	open := len(t.command.Pipeline()) == 0 && !t.command.HasDefaultPipeline() &&
		!slices.ContainsFunc(passes, func(p listedPass) bool { return t.command.Has(p.name) })
	singles, pipelines := vary.has(judge.VaryPasses, open), vary.has(judge.VaryPipelines, open)
	if !singles && !pipelines {
		return []judge.Setting{{Name: "machines", Weight: 1, Draw: func(random *rand.Rand) (toolcmd.Command, bool) {
			return s.firstTaken(loopProgram, func() toolcmd.Command { return s.onMachine(random, t.command) })
		}}}
	}
	passes = slices.DeleteFunc(passes, func(p listedPass) bool { return !t.mayDraw("-passes=" + p.name) })
	// The passes that users meet most are those that -O3 runs, and runs most often.
	usual, _ := t.With(t.bare("-passes=default<O3>")).Passes(t.probing)
	var common []listedPass
	total := 0
	for _, p := range slices.DeleteFunc(slices.Clone(passes), listedPass.isPipeline) {
		const perRun = 6
		weight := 1 + perRun*len(slices.DeleteFunc(slices.Clone(usual), func(q toolcmd.Pass) bool { return q.Name() != p.name }))
		if len(p.within) > 0 {
			weight += 2 // most passes over a whole module serve one runtime or one kind of linking
		}
		total += weight
		if singles {
			settings = append(settings, s.setting(p.name, weight, func(*rand.Rand) []listedPass { return []listedPass{p} }))
		}
		if t.bare("-passes="+p.name).Unvetted() == "" {
			common = append(common, slices.Repeat([]listedPass{p}, weight)...)
		}
	}
	if !pipelines || len(common) == 0 {
		return settings
	}
	for _, p := range passes {
		weight := 1 + total/50
		if p.name == "default" {
			weight = 1 + total/2
		}
		if p.isPipeline() {
			settings = append(settings, s.setting(p.name, weight, func(*rand.Rand) []listedPass { return []listedPass{p} }))
		}
	}
	return append(settings, s.setting("pipelines", 1+total/2, func(random *rand.Rand) (drawn []listedPass) {
		for range 2 + random.IntN(4) {
			drawn = append(drawn, pick(random, common))
		}
		return drawn
	}))
}

// costModels returns the triples for which a pass may be asked to decide: the command's, or else those with extensions.
func (t opt) costModels() (triples []toolcmd.Triple) {
	own := t.command.Triple()
	if own != "" {
		return ownMachine(own).Triples
	}
	// opt does not list its back ends. It refuses a draw for one that it lacks.
	for _, m := range toolcmd.Machines() {
		if m.Scalable || m.Name == "x86" {
			triples = append(triples, m.Triples...) // these have the largest cost models, and so count twice
		}
		triples = append(triples, slices.DeleteFunc(m.Triples, func(t toolcmd.Triple) bool { return t.Extensions == "" })...)
	}
	return triples
}

type optSettings struct {
	opt
	all     bool
	targets []toolcmd.Triple
}

// onMachine mostly adds a machine. Nothing says which passes ask for costs, and reduction takes it away again.
func (s optSettings) onMachine(random *rand.Rand, c toolcmd.Command) toolcmd.Command {
	if len(s.targets) == 0 || random.IntN(5) == 0 {
		return c
	}
	triple := pick(random, s.targets)
	if c.Triple() == "" {
		c = c.Plus("-mtriple=" + triple.Name)
	}
	// A CPU that does not fit shows only when a pass asks for costs, which it may not do on a small program.
	drawn := c.Plus(s.drawProcessor(random, c, triple)...)
	if !s.takes(drawn.Only("mtriple", "march", "mcpu", "mattr").Plus("-passes=default<O2>"), loopProgram) {
		return c
	}
	return drawn
}

// tuned may add options that get a vectorizer past its cost model, which turns down most small programs.
func tuned(random *rand.Rand, c toolcmd.Command) toolcmd.Command {
	for _, tuning := range []struct{ pass, options string }{
		{"slp-vectorizer", "-slp-threshold=-10 -slp-threshold=-100"},
		{"loop-vectorize", "-force-vector-width=2 -force-vector-width=4 -vectorizer-maximize-bandwidth"},
		{"loop-vectorize", "-force-vector-interleave=2 -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue"},
		{"loop-vectorize", "-enable-interleaved-mem-accesses -prefer-inloop-reductions"},
	} {
		runs := c.HasDefaultPipeline() || slices.ContainsFunc(c.Pipeline(), func(p toolcmd.Pass) bool { return p.Name() == tuning.pass })
		option := pick(random, strings.Fields(tuning.options))
		if runs && random.IntN(3) == 0 && !c.Has(toolcmd.Option{option}.Name()) {
			c = c.Plus(option)
		}
	}
	return c
}

func (s optSettings) setting(name string, weight int, choose func(*rand.Rand) []listedPass) judge.Setting {
	return judge.Setting{Name: name, Weight: weight, Draw: func(random *rand.Rand) (toolcmd.Command, bool) {
		var passes []listedPass
		for _, p := range choose(random) {
			p, ok := s.adapted(p)
			if ok {
				passes = append(passes, p)
			}
		}
		if len(passes) == 0 {
			return s.command, false
		}
		return s.firstTaken(loopProgram, func() toolcmd.Command {
			var drawn []toolcmd.Pass
			for _, p := range passes {
				drawn = append(drawn, p.draw(random))
			}
			c := withPipeline(s.command, drawn)
			if s.all {
				c = tuned(random, c)
			}
			return s.onMachine(random, c)
		})
	}}
}

// adapted returns a pass with the adaptors under which it runs, if there are any.
func (s optSettings) adapted(p listedPass) (listedPass, bool) {
	runs := func() bool {
		c := withPipeline(s.command, []toolcmd.Pass{p.plain()})
		// Some passes exist only for a machine.
		return s.takes(c, loopProgram) || c.Triple() == "" && len(s.targets) > 0 && s.takes(c.Plus("-mtriple="+s.targets[0].Name), loopProgram)
	}
	if runs() {
		return p, true
	}
	p.within = []string{"function", "loop-mssa"}
	return p, runs()
}
