package narrow

import (
	"slices"
	"strings"
)

// A leaf is one pass of a pipeline.
type leaf struct {
	// within lists the adaptors around the pass, outermost first: "function", "loop-mssa".
	within []string
	// text has the pass's parameters.
	text string
}

// parsePipeline reads what -print-pipeline-passes prints, without the passes that opt adds by itself.
func parsePipeline(printed string) (leaves []leaf) {
	var within []string
	start, angles := 0, 0
	printed = strings.TrimSpace(printed) + ","
	for i, c := range printed {
		switch {
		case c == '<':
			angles++
		case c == '>':
			angles--
		case angles > 0:
		case c == '(':
			within, start = append(slices.Clone(within), printed[start:i]), i+1
		case c == ',' || c == ')':
			text := printed[start:i]
			if !slices.Contains([]string{"", "verify", "print", "BitcodeWriterPass", "PrintModulePass"}, text) {
				leaves = append(leaves, leaf{within, text})
			}
			if start = i + 1; c == ')' && len(within) > 0 {
				within = within[:len(within)-1]
			}
		}
	}
	return leaves
}

// spell returns the pipeline of the leaves, in which neighbours share their adaptors.
func spell(leaves []leaf) string {
	var b strings.Builder
	var open []string
	for i, l := range leaves {
		shared := 0
		for shared < min(len(open), len(l.within)) && open[shared] == l.within[shared] {
			shared++
		}
		b.WriteString(strings.Repeat(")", len(open)-shared))
		if i > 0 {
			b.WriteString(",")
		}
		for _, adaptor := range l.within[shared:] {
			b.WriteString(adaptor + "(")
		}
		b.WriteString(l.text)
		open = l.within
	}
	return b.String() + strings.Repeat(")", len(open))
}

func (l leaf) name() string {
	name, _, _ := strings.Cut(l.text, "<")
	return name
}

// spellings lists the pipelines that run only this pass, the plainest first.
func (l leaf) spellings() []string {
	return slices.Compact([]string{l.name(), l.text, spell([]leaf{l})})
}

// resemblance scores how well the name of a pass fits the name in a log, which older tools take from its class:
// "jump-threading" is logged as "JumpThreadingPass". It is the share of letters that match in order.
func (l leaf) resemblance(logged string) float64 {
	plain := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "-", "") }
	name, rest := plain(l.name()), plain(strings.TrimSuffix(logged, "Pass"))
	longest, matched := max(len(name), len(rest)), 0
	for _, c := range name {
		if i := strings.IndexRune(rest, c); i >= 0 {
			matched, rest = matched+1, rest[i+1:]
		}
	}
	return float64(matched)/float64(len(name)) + float64(matched)/float64(longest)
}
