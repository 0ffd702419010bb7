package narrow

import (
	"context"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// essential options say what is compiled for which machine, or how the file is read. Without them a failure might
// remain, but only on this host. Only a code generator falls back on the host's machine, and some fall back on a
// processor that does not exist.
func essential(c toolcmd.Command, o toolcmd.Option) bool {
	if c.Tool.MachineCode && (o.Is("mtriple", "march") || o.Is("mcpu") && toolcmd.MachineOf(c.Triple()).DefaultCPU != "") {
		return true
	}
	return o.IsPipeline() || o.Is("opaque-pointers")
}

// Options drops the passes, options and target features without which a case still fails. It reports whether any went.
func Options(ctx context.Context, c judge.Case) (_ judge.Case, narrowed bool, err error) {
	adopt := func(tool judge.Tool) (bool, error) {
		other := c
		other.Target = tool
		same, err := trial.Suggests(ctx, other)
		if same {
			c, narrowed = other, true
		}
		return same, err
	}
	tool, passes, err := passesOf(ctx, c)
	if err == nil && len(passes) > 1 {
		err = thin(passes, func(kept []toolcmd.Pass) (bool, error) {
			if len(kept) == 0 {
				return false, nil
			}
			return adopt(tool.WithPasses(kept))
		})
	}
	if err == nil {
		_, passes, err = passesOf(ctx, c)
	}
	if err == nil && len(passes) > 0 {
		err = plainest(passes, func(plainer []toolcmd.Pass) (bool, error) { return adopt(tool.WithPasses(plainer)) })
	}
	command := c.Target.Profile().Command
	if err != nil || !command.Tool.Standard {
		return c, narrowed, err
	}
	all := splitFeatures(command)
	stays := func(o toolcmd.Option) bool { return essential(command, o) }
	err = thin(slices.DeleteFunc(slices.Clone(all.Options), stays), func(kept []toolcmd.Option) (bool, error) {
		return adopt(tool.With(joinFeatures(all.Where(func(o toolcmd.Option) bool {
			return stays(o) || slices.ContainsFunc(kept, func(k toolcmd.Option) bool { return slices.Equal(k, o) })
		}))))
	})
	return c, narrowed, err
}

// splitFeatures makes an option of each target feature.
func splitFeatures(c toolcmd.Command) toolcmd.Command {
	split := c.With()
	for _, o := range c.Options {
		if !o.Is("mattr") {
			split = split.Plus(o...)
			continue
		}
		for feature := range strings.SplitSeq(o.Value(), ",") {
			split = split.Plus("-mattr=" + feature)
		}
	}
	return split
}

func joinFeatures(c toolcmd.Command) toolcmd.Command {
	var joined []toolcmd.Option
	for _, o := range c.Options {
		last := len(joined) - 1
		if last >= 0 && o.Is("mattr") && joined[last].Is("mattr") {
			joined[last] = toolcmd.Option{joined[last][0] + "," + o.Value()}
		} else {
			joined = append(joined, o)
		}
	}
	return c.With(joined...)
}

// thin removes ever smaller runs of items while the rest suffice.
func thin[T toolcmd.Pass | toolcmd.Option](items []T, suffice func(kept []T) (bool, error)) error {
	for run := len(items); run > 0; run /= 2 {
		for start := 0; start < len(items); {
			kept := slices.Concat(items[:start], items[min(start+run, len(items)):])
			enough, err := suffice(kept)
			if err != nil {
				return err
			}
			if enough {
				items = kept
			} else {
				start += run
			}
		}
	}
	return nil
}
