// Package profile says where the time of a run went, from samples of its stack and the log of its passes.
package profile

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// Reading stands for what a tool does before its first pass.
const Reading = "reading the input"

const (
	// mostPasses and mostCalls keep a profile to what fits a screen.
	mostPasses, mostCalls = 6, 12
	// A pass with less of the whole time than this, or a call with less of its pass's, is left out.
	leastPassShare, leastCallShare = 0.02, 0.25
)

type place struct{ pass, function string }

// Of returns the passes that took the most time, the most first. Samples that the log says nothing of go to fallback.
func Of(samples []observe.Sample, log, fallback string) (profile []verdict.PassCost) {
	logged := diagnose.ReadPassLog(log)
	readLoopPipelines(logged, log)
	tallies, total := map[place]*tally{}, time.Duration(0)
	names := namer{}
	for _, s := range samples {
		if slices.ContainsFunc(s.Symbols, isLogging) {
			continue
		}
		at := sort.Search(len(logged), func(i int) bool { return int64(logged[i].Offset) >= s.Logged }) - 1
		where := place{pass: cmp.Or(fallback, Reading)}
		if at >= 0 {
			where = place{logged[at].Pass, logged[at].Function}
		} else if len(logged) > 0 {
			where.pass = Reading
		}
		if tallies[where] == nil {
			tallies[where] = &tally{runs: map[int]time.Duration{}, calls: map[string]*call{}}
		}
		tallies[where].add(at, s.CPU, names.of(s.Symbols))
		total += s.CPU
	}
	for where, t := range tallies {
		if t.cpu.Seconds() >= leastPassShare*total.Seconds() {
			profile = append(profile, t.cost(where, logged))
		}
	}
	slices.SortFunc(profile, func(a, b verdict.PassCost) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.Function, b.Function))
	})
	return profile[:min(mostPasses, len(profile))]
}

// isLogging recognizes the time that only the log costs.
func isLogging(symbol string) bool {
	return strings.Contains(symbol, "raw_fd_ostream") || strings.Contains(symbol, "getInstructionCount") || strings.Contains(symbol, "dumpPassInfo")
}

// A tally holds the samples of one pass on one function.
type tally struct {
	cpu time.Duration
	// runs holds the time of each of its runs, by their places in the log.
	runs  map[int]time.Duration
	calls map[string]*call
}

type call struct {
	cpu time.Duration
	// depth adds up how many calls were around its outermost frame, each sample weighed by its time.
	depth float64
}

func (t *tally) add(run int, cpu time.Duration, outermostFirst []string) {
	t.cpu += cpu
	t.runs[run] += cpu
	for depth, name := range outermostFirst {
		if t.calls[name] == nil {
			t.calls[name] = &call{}
		}
		t.calls[name].cpu += cpu
		t.calls[name].depth += float64(depth) * cpu.Seconds()
	}
}

func (t *tally) cost(where place, logged []diagnose.LoggedPass) verdict.PassCost {
	c := verdict.PassCost{Pass: toolcmd.PassName(where.pass), Seconds: t.cpu.Round(time.Millisecond).Seconds()}
	if where.function != "" {
		c.Function = llvm.SpellName(where.function)
	}
	longest := slices.MaxFunc(slices.Sorted(maps.Keys(t.runs)), func(a, b int) int { return cmp.Compare(t.runs[a], t.runs[b]) })
	if longest >= 0 {
		c.Before, c.After = logged[longest].Before, logged[longest].After
		c.Inflater = inflater(logged[:longest], logged[longest])
	}
	depth := func(name string) float64 { return t.calls[name].depth / t.calls[name].cpu.Seconds() }
	for _, name := range slices.SortedFunc(maps.Keys(t.calls), func(a, b string) int { return cmp.Or(cmp.Compare(depth(a), depth(b)), cmp.Compare(a, b)) }) {
		share := t.calls[name].cpu.Seconds() / t.cpu.Seconds()
		if share >= leastCallShare && len(c.Calls) < mostCalls {
			c.Calls = append(c.Calls, verdict.CallCost{Function: name, Share: math.Round(100*share) / 100})
		}
	}
	slices.Reverse(c.Calls)
	return c
}

// namer remembers the name of each symbol, which is empty if it says nothing of where the time goes.
type namer map[string]string

// uninformative matches what only runs a pass or its phases, and the containers that all code uses.
var uninformative = regexp.MustCompile(`^(\w+Pass(Legacy)?::run(Impl)?$|SelectionDAGISel(Legacy)?::(run|Select(All)?Basic|CodeGen)|\w*PassManager|` +
	`APInt|Dense(Map|Set)|Small(PtrSet|Vector)|FoldingSet|BumpPtr|hash|(de)?allocate_buffer|StringMap|mlir::(detail::)?walk)|::runOn\w+$`)

// of returns the distinct names on a stack, the outermost first.
func (n namer) of(symbols []string) (names []string) {
	for _, symbol := range slices.Backward(symbols) {
		name, known := n[symbol]
		if !known {
			name = strings.Join(diagnose.OwnFunctions([]string{symbol}), "")
			if uninformative.MatchString(name) {
				name = ""
			}
			n[symbol] = name
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// inflater returns the latest earlier pass across which the function of a run grew past half of its size, or "".
func inflater(earlier []diagnose.LoggedPass, slow diagnose.LoggedPass) string {
	for _, p := range slices.Backward(earlier) {
		if p.Function == slow.Function && p.Pass != slow.Pass && !p.OnLoop && p.Before > 0 && 2*p.Before <= slow.Before && 2*p.After > slow.Before {
			return toolcmd.PassName(p.Pass)
		}
	}
	return ""
}
