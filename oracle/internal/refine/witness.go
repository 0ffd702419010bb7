package refine

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// A witness's setting has the surroundings between these, as `fixpoint run` takes them, and then says what they did.
const settingPrefix, settingEnd = "surroundings ", ": "

// report shrinks an input on which a subject is wrong, and reports it.
func (c *Checker) report(s *subject, in *interp.Input, variant uint64) verdict.Result {
	evidence, onUndef := c.comparison.evidence, c.comparison.onUndef
	plan := interp.Plan{Steps: c.source.Steps() + c.budget.runSteps}
	fails := func(in *interp.Input) bool {
		c.run(&c.source, c.fn, in, plan)
		return (c.source.Ending == interp.Returned || c.source.Ending == interp.Exited) && c.judge(s, in, variant) == impossible &&
			c.comparison.evidence == evidence && c.comparison.onUndef == onUndef
	}
	spent := c.spent
	small := inputs.Shrink(&c.source, in, min(c.budget.shrinkTries, c.budget.longSteps*8/(plan.Steps+s.extraSteps)), func(in *interp.Input) bool {
		// A try may need a whole search, so the steps are bounded too.
		return c.spent-spent < 2*c.budget.longSteps && fails(in)
	})
	fails(small)
	witness := witnessOf(c.comparison.source, small)
	where := c.comparison.where
	witness.Source, witness.Undef = describe(c.comparison.source, where.event, where.object, where.offset), onUndef
	if where.event < 0 {
		where.outputEvent = where.event
	}
	witness.Output = describe(&c.output, where.outputEvent, where.outputObject, where.offset)
	if where.event == overread {
		witness.Output = "reads a variable argument that the caller need not have passed"
	}
	if where.event == speculated {
		witness.Output = "calls " + callText(&c.output, &c.output.Answers()[where.offset]) + ", which is not speculatable"
	}
	if where.event == racing {
		witness.Source, witness.Output = c.comparison.describeRace()
	} else if len(c.comparison.source.Choices) > 0 {
		witness.Source += ", among other choices"
	}
	result := miscompile(evidence, witness)
	if c.output.Ending == interp.Endless {
		result.Reason = "the output never ends where the source does"
	}
	if where.event == racing {
		result.Reason = "the output promises less to other threads than the source"
	}
	// Other subjects still need the source's run on the input as it was.
	c.run(&c.source, c.fn, in, plan)
	c.spent = spent
	return result
}

func miscompile(evidence verdict.Evidence, w *verdict.Witness) verdict.Result {
	reason := "the output returns a value that the source cannot"
	switch evidence {
	case verdict.ExtraPoison:
		reason = "the output gives poison where the source does not"
	case verdict.ExtraUB:
		reason = "the output is undefined where the source is not"
	case verdict.WrongMemory:
		reason = "the output writes or calls what the source cannot"
	}
	return verdict.Result{Verdict: verdict.Miscompile, Evidence: evidence, Reason: reason, Judged: true, Witness: w}
}

func witnessOf(source *interp.Machine, in *interp.Input) *verdict.Witness {
	args, surroundings := inputs.Spell(source.Function(), in)
	w := &verdict.Witness{Args: args}
	if surroundings != "" {
		w.Setting = settingPrefix + surroundings + settingEnd + strings.Join(doings(source, in), "; ")
	}
	return w
}

// doings lists the first things that the surroundings did in a run.
func doings(m *interp.Machine, in *interp.Input) (list []string) {
	const most = 6
	loader := m.Function().Loader()
	for _, id := range loader.Shared() {
		if m.Accessed(id) {
			start := make([]interp.Byte, min(shownBytes, m.Extent(id).Size))
			m.View(&interp.Content{Object: id}, 0, start)
			list = append(list, "@"+loader.Name(id)+" holds "+excerpt(m, start, 0))
		}
	}
	for _, events := range [][]interp.Event{m.Answers(), m.Events} {
		for i := range events {
			e := &events[i]
			if len(e.Result) > 0 {
				list = append(list, callText(m, e)+" returns "+inputs.Value(e.ResultShape, e.Result, pointerText(m)))
			}
		}
	}
	list = list[:min(len(list), most)]
	if in.Seed&interp.Clobbers != 0 {
		list = append(list, "unknown functions overwrite what they can reach")
	}
	if m.OutOfMemory {
		list = append(list, "an allocation fails")
	}
	if m.Ending == interp.Exited {
		list = append(list, "the last call does not return")
	}
	return list
}
