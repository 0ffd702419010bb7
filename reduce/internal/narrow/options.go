package narrow

import (
	"context"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// An option is a word of a command line, with the next one if that is its value.
type option []string

func optionsOf(tool judge.Tool) (options []option) {
	for _, word := range tool.Profile().Words[1:] {
		last := len(options) - 1
		if last >= 0 && len(options[last]) == 1 && !strings.HasPrefix(word, "-") && !strings.Contains(options[last][0], "=") {
			options[last] = append(options[last], word)
		} else {
			options = append(options, option{word})
		}
	}
	return options
}

func (o option) name() string {
	name, _, _ := strings.Cut(strings.TrimLeft(o[0], "-"), "=")
	return name
}

func (o option) value() string {
	_, value, _ := strings.Cut(strings.Join(o, "="), "=")
	return value
}

// essential options say what is compiled for which machine, or how the file is read. Without them a failure might
// remain, but only on this host.
func (o option) essential() bool {
	return slices.Contains([]string{"passes", "p", "mtriple", "march", "opaque-pointers", "{}"}, o.name())
}

// Options drops the passes, options and target features without which m still fails. It reports whether any went.
func Options(ctx context.Context, f trial.Failure, m *ir.Module) (_ trial.Failure, narrowed bool, err error) {
	adopt := func(other trial.Failure) (bool, error) {
		same, err := other.Suggests(ctx, m)
		if same {
			f, narrowed = other, true
		}
		return same, err
	}
	tool, leaves, err := pipelineOf(ctx, f)
	if err == nil && len(leaves) > 1 {
		err = thin(leaves, func(kept []leaf) (bool, error) {
			if len(kept) == 0 {
				return false, nil
			}
			return adopt(withPipeline(f, tool, spell(kept)))
		})
	}
	tool, ok := f.Target.(judge.Tool)
	if err != nil || !ok || tool.Profile().Family == judge.Filter {
		return f, narrowed, err
	}
	all := splitFeatures(optionsOf(tool))
	needless := slices.DeleteFunc(slices.Clone(all), option.essential)
	err = thin(needless, func(kept []option) (bool, error) {
		other := f
		other.Target = tool.With(joinFeatures(slices.DeleteFunc(slices.Clone(all), func(o option) bool {
			return !o.essential() && !slices.ContainsFunc(kept, func(k option) bool { return slices.Equal(k, o) })
		})))
		return adopt(other)
	})
	return f, narrowed, err
}

// splitFeatures makes an option of each target feature.
func splitFeatures(options []option) (split []option) {
	for _, o := range options {
		if o.name() != "mattr" {
			split = append(split, o)
			continue
		}
		for feature := range strings.SplitSeq(o.value(), ",") {
			split = append(split, option{"-mattr=" + feature})
		}
	}
	return split
}

func joinFeatures(options []option) (words []string) {
	for i, o := range options {
		if i > 0 && o.name() == "mattr" && options[i-1].name() == "mattr" {
			words[len(words)-1] += "," + o.value()
		} else {
			words = append(words, o...)
		}
	}
	return words
}

// thin removes ever smaller runs of items while the rest suffice.
func thin[T any](items []T, suffice func(kept []T) (bool, error)) error {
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
