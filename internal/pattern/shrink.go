package pattern

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Test reports whether a pattern is still of interest.
type Test func(Pattern) (bool, error)

var (
	// decorations match what an instruction or a function can mostly do without.
	decorations = []*regexp.Regexp{
		regexp.MustCompile(`(?m),? ![\w.]+ !\d+|^(![a-z].*|source_filename.*|; .*| +#dbg_.*)\n`),
		regexp.MustCompile(`(?m)^attributes #.*\n| #\d+| (dso_local|local_unnamed_addr|unnamed_addr|noundef|tail)\b`),
		regexp.MustCompile(` (nuw|nsw|nneg|disjoint|samesign|exact|inbounds|nusw)\b`),
		regexp.MustCompile(`, align \d+`),
		regexp.MustCompile(`(?m)^target datalayout.*\n`),
	}
	localName  = regexp.MustCompile(`%[-\w$.]+(?:` + numberText.String() + `)?`)
	definition = regexp.MustCompile(`^ +(` + localName.String() + `) = (.*)`)
	// symbol matches the name that a line outside all functions defines.
	symbol      = regexp.MustCompile(`^(?:declare [^@]*|attributes )?([@#!%][-\w$.]+)(?: = |\()`)
	mention     = regexp.MustCompile(`[@#!%][-\w$.]+`)
	conditional = regexp.MustCompile(`^  br i1 [^,]+, (label [^,]+), (label [^,\n]+)`)
	parameter   = regexp.MustCompile(`(, |\()[^,()%]*(%a\d+)\b(, )?`)
)

// Shrink makes a pattern smaller while the test holds, and returns the best so far with any error. Each candidate is
// valid. The lines that repeat come first, since each of them counts many times.
func Shrink(p Pattern, holds Test) (Pattern, error) {
	s := shrinker{best: p, holds: holds}
	for _, decoration := range decorations {
		s.try(s.best.edited(func(text string) string { return decoration.ReplaceAllString(text, "") }))
	}
	for before := math.MaxInt; s.err == nil && s.best.length() < before; {
		before = s.best.length()
		for _, repeated := range []bool{true, false} {
			for i, part := range s.best.Parts {
				if part.Repeated == repeated {
					s.shrinkPart(i)
				}
			}
		}
	}
	s.try(s.best.withoutUnusedParameters())
	return s.best, s.err
}

type shrinker struct {
	best  Pattern
	holds Test
	// refuted holds the candidates that were not of interest.
	refuted []string
	err     error
}

// try takes a candidate if it is valid and of interest.
func (s *shrinker) try(candidate Pattern) bool {
	candidate = candidate.withoutUnusedSymbols()
	text := string(candidate.At(2))
	if s.err != nil || text == string(s.best.At(2)) || slices.Contains(s.refuted, text) || !candidate.IsValid() {
		return false
	}
	holds, err := s.holds(candidate)
	s.err = err
	if holds {
		s.best = candidate
	} else {
		s.refuted = append(s.refuted, text)
	}
	return holds
}

// shrinkPart goes backwards, so that a value has lost its users by the time it is reached.
func (s *shrinker) shrinkPart(part int) {
	for line := len(s.best.lines(part)) - 1; line >= 0 && s.err == nil; line-- {
		for _, candidate := range s.best.withoutLine(part, line) {
			if s.try(candidate) {
				break
			}
		}
	}
}

func (p Pattern) lines(part int) []string { return slices.Collect(strings.Lines(p.Parts[part].Text)) }

func (p Pattern) length() (n int) {
	for _, part := range p.Parts {
		n += strings.Count(part.Text, "\n") + strings.Count(part.Text, "label")
	}
	return n
}

func (p Pattern) edited(edit func(text string) string) Pattern {
	p.Parts = slices.Clone(p.Parts)
	for i, part := range p.Parts {
		p.Parts[i].Text = edit(part.Text)
	}
	return p
}

func (p Pattern) withLines(part int, lines []string) Pattern {
	p.Parts = slices.Clone(p.Parts)
	p.Parts[part].Text = strings.Join(lines, "")
	return p
}

// withoutLine lists ways to do without an instruction. Most of them are not valid.
func (p Pattern) withoutLine(part, at int) (candidates []Pattern) {
	lines := p.lines(part)
	if at >= len(lines) || !strings.HasPrefix(lines[at], " ") || !strings.HasSuffix(lines[at], "\n") {
		return nil
	}
	replaced := func(count int, with ...string) Pattern {
		return p.withLines(part, slices.Replace(slices.Clone(lines), at, min(at+count, len(lines)), with...))
	}
	targets := conditional.FindStringSubmatch(lines[at])
	if targets != nil {
		return []Pattern{replaced(1, "  br "+targets[1]+"\n"), replaced(1, "  br "+targets[2]+"\n")}
	}
	target, jumps := strings.CutPrefix(lines[at], "  br label %")
	if jumps {
		next := slices.Index(lines[at:], strings.TrimSpace(target)+":\n")
		if next < 0 || next > 2 {
			return nil
		}
		return []Pattern{replaced(next + 1)} // its block and the next become one
	}
	if at > 0 && strings.HasSuffix(lines[at-1], ":\n") && strings.HasPrefix(lines[at], "  ret ") {
		return []Pattern{p.withLines(part, slices.Delete(slices.Clone(lines), at-1, at+1))} // a block that is no longer reached
	}
	without := replaced(1)
	candidates = append(candidates, without)
	match := definition.FindStringSubmatch(lines[at])
	if match != nil {
		for _, other := range slices.Concat(localName.FindAllString(match[2], 2), p.parameters()) {
			candidates = append(candidates, without.withUsesOf(match[1], other))
		}
	}
	return candidates
}

// parameters returns the first few of the first function, which can stand for any value of their types.
func (p Pattern) parameters() []string {
	const most = 4
	for _, line := range p.lines(0) {
		if function.MatchString(line) {
			return localName.FindAllString(line, most)
		}
	}
	return nil
}

// splitName returns the series of a name, up to its dot, and its step. Any other name has no series.
func splitName(name string) (series string, step Number) {
	before, after, found := strings.Cut(name, ".")
	if !found || !strings.HasPrefix(name, "%v") {
		return "", Number{}
	}
	return before + ".", parseNumber(after)
}

// withUsesOf gives the uses of a value whose definition has gone to another value.
func (p Pattern) withUsesOf(gone, other string) Pattern {
	series, defined := splitName(gone)
	otherSeries, otherStep := splitName(other)
	p.First = maps.Clone(p.First)
	if p.First == nil {
		p.First = map[string]string{}
	}
	if defined.I == 0 {
		for name, standIn := range p.First {
			if standIn == gone[1:] {
				p.First[name] = other[1:]
			}
		}
		if defined.N == 0 && defined.C < 0 {
			p.First[gone[1:]] = cmp.Or(p.First[other[1:]], other[1:]) // the first copies use it by their own number
		}
	}
	return p.edited(func(text string) string {
		return localName.ReplaceAllStringFunc(text, func(name string) string {
			own, step := splitName(name)
			switch {
			case name == gone:
				return other
			case defined.I == 0 || own != series || step.I == 0 && step.N == 0 && step.C < 0:
				return name
			case otherStep.I == 0:
				return other
			}
			// Another copy's value gives way to the operand in that copy.
			step.C += otherStep.C - defined.C
			if step.I > 0 && step.C < 0 {
				p.standIn(otherSeries, step.C, series, step.C-otherStep.C+defined.C)
			}
			return otherSeries + step.String()
		})
	})
}

// standIn lets the values that one series has before its first copy stand for those of another, where that has none.
func (p Pattern) standIn(series string, from int, old string, oldFrom int) {
	for k := 0; from+k < 0; k++ {
		name, was := series[1:]+strconv.Itoa(from+k), old[1:]+strconv.Itoa(min(-1, oldFrom+k))
		if p.First[name] == "" && !strings.Contains(p.Parts[0].Text, "%"+name+" =") {
			p.First[name] = cmp.Or(p.First[was], was)
		}
	}
}

// mentions counts the names in a small program of the pattern.
func (p Pattern) mentions() map[string]int {
	counts := map[string]int{}
	for _, name := range mention.FindAll(p.At(2), -1) {
		counts[string(name)]++
	}
	return counts
}

// withoutUnusedSymbols drops the declarations, variables, attributes and metadata that nothing else mentions.
func (p Pattern) withoutUnusedSymbols() Pattern {
	for before := math.MaxInt; p.length() < before; {
		before = p.length()
		counts := p.mentions()
		p = p.edited(func(text string) string {
			lines := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool {
				match := symbol.FindStringSubmatch(line)
				return match != nil && !strings.HasPrefix(line, "!llvm.") && counts[match[1]] <= countIn(line, match[1])
			})
			return strings.ReplaceAll(strings.Join(lines, ""), "\n\n\n", "\n\n")
		})
	}
	return p
}

func countIn(line, name string) int {
	return len(slices.DeleteFunc(mention.FindAllString(line, -1), func(other string) bool { return other != name }))
}

func (p Pattern) withoutUnusedParameters() Pattern {
	counts := p.mentions()
	lines := p.lines(0)
	for i, line := range lines {
		for unused := strings.HasPrefix(line, "define "); unused; unused = line != lines[i] {
			line = lines[i]
			lines[i] = withoutUnusedParameter(line, counts)
		}
	}
	return p.withLines(0, lines)
}

func withoutUnusedParameter(line string, counts map[string]int) string {
	for at := 0; ; {
		match := parameter.FindStringSubmatchIndex(line[at:])
		switch {
		case match == nil:
			return line
		case counts[line[at+match[4]:at+match[5]]] > 1:
			at += match[5]
		case line[at+match[2]] == '(':
			return line[:at+match[3]] + line[at+match[1]:]
		default:
			return line[:at+match[0]] + line[at+match[5]:]
		}
	}
}
