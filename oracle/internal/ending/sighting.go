package ending

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// Patience returns how long one pass may take on a number of instructions before it can be called stuck.
func Patience(limit time.Duration, instructions int) time.Duration {
	return max(limit, 2*Instructions(instructions).onePass)
}

// OfSighting gives the verdict on a compiler that was seen in a running process, which cannot be run again to compare.
// It is unknown for an error that only says that the program cannot be compiled.
func OfSighting(ctx context.Context, s observe.Sighting, limits judge.Limits) verdict.Result {
	r := sightedRun(s)
	j := Judge{Limits: limits, Size: func(string) Size { return Instructions(s.Size) }}
	spent := s.Spent.Round(100 * time.Millisecond)
	switch {
	case s.Cause == observe.Crash:
		return sightedCrash(s, r)
	case s.Cause == observe.Cycle:
		return j.cycle(ctx, r)
	case !s.InPasses && len(s.Programs()) > 0:
		return slow(r, fmt.Sprintf("it has spent %v in an LLVM that has no names for its passes", spent))
	case !s.InPasses:
		return slow(r, fmt.Sprintf("it has spent %v outside any pass, which a large source may take%s", spent, j.whereabouts(ctx, r)))
	case s.Cause == observe.Long:
		return slow(r, fmt.Sprintf("one pass took over %v for %v", spent, j.Size("")))
	case !s.ToTheEnd || s.Advancing() || s.Size == 0:
		return slow(r, fmt.Sprintf("it was still making progress after %v in one pass", spent))
	case s.Cause == observe.Memory:
		limit := humanize.IBytes(limits.Memory)
		if limits.Memory < uint64(s.Size)*memoryPerOp || s.Spent < Instructions(s.Size).onePass {
			return slow(r, fmt.Sprintf("%s of memory is too little for %v: raise --memory", limit, j.Size("")))
		}
		return j.outgrown(ctx, r)
	case s.Spent < limits.CPU/2:
		return j.advancing(r)
	}
	j.Limits.CPU = max(limits.CPU, spent.Truncate(time.Second))
	return j.stuck(ctx, r)
}

// sightedRun says where the compiler was.
func sightedRun(s observe.Sighting) Run {
	r := Run{Seen: s.Report, Lasting: ownFunctions(s.Calls)}
	dump := diagnose.ReadStopped("", s.Running, r.Lasting)
	r.Pass, r.Frames = toolcmd.PassName(dump.Pass), dump.Frames
	function := cmp.Or(dump.Function, strings.Trim(s.Function, `"`))
	if function != "" {
		r.Function = llvm.SpellName(function)
	}
	return r
}

func sightedCrash(s observe.Sighting, r Run) verdict.Result {
	f := Facts{Result: proc.Result{Signal: s.Signal, Stderr: []byte(s.Message)}}
	if len(s.Tools) > 0 {
		f.Command = toolcmd.New(s.Tools[0])
	}
	r.Ending, r.Message = classify(f, diagnose.ReadMessage(s.Message), diagnose.Dump{})
	if r.Ending != judge.Crashed || diagnose.SystemError(s.Message) != "" {
		return unknown(r.Message)
	}
	return Suspect(r)
}
