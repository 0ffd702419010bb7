package toolcmd

import (
	"slices"
	"strings"
)

// Pass is one pass of a pipeline, in LLVM's syntax or MLIR's.
type Pass struct {
	// Within lists the adaptors around the pass, outermost first: "function", "loop-mssa".
	Within []string
	// Text has the pass's parameters.
	Text string
}

// Name is the pass without its parameters.
func (p Pass) Name() string { return p.Text[:strings.IndexAny(p.Text+"<", "<{")] }

// Parameters returns what stands between the brackets.
func (p Pass) Parameters() string {
	brackets := p.Text[len(p.Name()):]
	if len(brackets) > 1 {
		return strings.TrimSpace(brackets[1 : len(brackets)-1])
	}
	return ""
}

// Forms lists the ways to run only this pass, the plainest first.
func (p Pass) Forms() []Pass {
	return slices.CompactFunc([]Pass{{Text: p.Name()}, {Text: p.Text}, p}, func(a, b Pass) bool {
		return a.Text == b.Text && len(a.Within) == len(b.Within)
	})
}

// ParsePipeline returns the passes of a pipeline in order.
func ParsePipeline(pipeline string) (passes []Pass) {
	var within []string
	start, depth := 0, 0
	pipeline += ","
	for i, c := range pipeline {
		switch {
		case c == '<' || c == '{':
			depth++
		case c == '>' || c == '}':
			depth--
		case depth > 0:
		case c == '(':
			within, start = append(slices.Clone(within), strings.TrimSpace(pipeline[start:i])), i+1
		case c == ',' || c == ')':
			text := strings.TrimSpace(pipeline[start:i])
			if text != "" {
				passes = append(passes, Pass{within, text})
			}
			start = i + 1
			if c == ')' && len(within) > 0 {
				within = within[:len(within)-1]
			}
		}
	}
	return passes
}

// SpellPipeline returns the pipeline of the passes, in which neighbours share their adaptors.
func SpellPipeline(passes []Pass) string {
	var b strings.Builder
	var open []string
	for i, p := range passes {
		shared := 0
		for shared < min(len(open), len(p.Within)) && open[shared] == p.Within[shared] {
			shared++
		}
		b.WriteString(strings.Repeat(")", len(open)-shared))
		if i > 0 {
			b.WriteString(",")
		}
		for _, adaptor := range p.Within[shared:] {
			b.WriteString(adaptor + "(")
		}
		b.WriteString(p.Text)
		open = p.Within
	}
	return b.String() + strings.Repeat(")", len(open))
}

// IsPipeline reports whether the option's value is a pipeline.
func (o Option) IsPipeline() bool { return o.Is("passes", "p", "pass-pipeline") }

// IsLevel reports whether the option is -O2 or the like.
func (o Option) IsLevel() bool { return o.Is("O0", "O1", "O2", "O3", "Os", "Oz") }

// Pipeline returns the passes that the command lists in a pipeline.
func (c Command) Pipeline() (passes []Pass) {
	for _, o := range c.Where(Option.IsPipeline).Options {
		passes = append(passes, ParsePipeline(o.Value())...)
	}
	return passes
}

// OnlyPass returns the pass that the command lists, if it lists just one, or "".
func (c Command) OnlyPass() string {
	passes := c.Pipeline()
	if len(passes) == 1 && !c.HasDefaultPipeline() {
		return passes[0].Name()
	}
	return ""
}

// HasDefaultPipeline reports whether the command names passes by an optimization level.
func (c Command) HasDefaultPipeline() bool {
	return slices.ContainsFunc(c.Options, Option.IsLevel) || slices.ContainsFunc(c.Pipeline(), func(p Pass) bool {
		return slices.Contains(defaultPipelines, p.Name())
	})
}

// defaultPipelines lists the names that stand for many passes. A level does not tell, since some single passes take one too.
var defaultPipelines = []string{"default", "thinlto-pre-link", "thinlto", "lto-pre-link", "lto", "fatlto-pre-link", "function-simplification"}

// WithOption returns a pass of MLIR with one more option.
func (p Pass) WithOption(option string) Pass {
	p.Text = p.Name() + "{" + strings.TrimSpace(p.Parameters()+" "+option) + "}"
	return p
}
