package llvm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
)

// spelling is an instruction that is carried as text, with holes for the values and blocks that it names.
type spelling struct {
	text  []byte
	args  []*ir.Value
	succs []*ir.Block
	// first and last are types that were spelled outside any brackets.
	first, last ir.Type
	sawType     bool
	// awaited is the type of a value that follows after attributes.
	awaited  ir.Type
	awaiting bool
	depth    int
	groups   bool
	// unknown says that the instruction has never been heard of, and converted that it has `to` and a type.
	unknown, converted bool
}

func (p *parser) spelled(code ir.Opcode, named bool) *ir.Op {
	start := p.tok.start
	s := &spelling{text: []byte(p.take())}
	if code == ir.AtomicRMW {
		p.spellKeywords(s)
	}
	isCall := code == ir.CallBr || code == ir.Unknown || code == ir.Debug && s.text[0] != '#'
	p.spellOperands(s, isCall)
	t := s.resultType(code)
	if named && t.IsVoid() && code.Is(ir.Reads) {
		p.failAt(start, "cannot tell the type of this "+code.String())
	}
	return p.emitSpelled(code, t, s)
}

// unknownInstruction leaves the type of its result to the uses.
func (p *parser) unknownInstruction(named bool) *ir.Op {
	s := &spelling{text: []byte(p.take()), unknown: true}
	p.spellKeywords(s)
	p.spellOperands(s, slices.Contains(strings.Fields(string(s.text)), "call"))
	op := p.emitSpelled(ir.Unknown, ir.Void(), s)
	body := &p.body
	if named {
		if body.guessed == nil {
			body.guessed = map[*ir.Value]ir.Type{}
		}
		body.guessed[body.fn.AddResult(op, ir.Void())] = s.resultType(ir.Unknown)
	}
	return op
}

// spellKeywords takes the words before the first type. One that is spelled like an instruction would end the text.
func (p *parser) spellKeywords(s *spelling) {
	for p.tok.kind == word && !p.atType() && !p.tok.startsLine {
		s.text = append(append(s.text, ' '), p.take()...)
	}
}

func (p *parser) spellOperands(s *spelling, isCall bool) {
	for s.depth > 0 || !p.endsSpelling(s) {
		if p.tok.start > p.prevEnd {
			s.text = append(s.text, ' ')
		}
		p.spellPart(s, isCall && !s.sawType)
	}
}

func (p *parser) emitSpelled(code ir.Opcode, t ir.Type, s *spelling) *ir.Op {
	op := p.emit(code, t, s.args...)
	op.Text = string(s.text)
	for _, succ := range s.succs {
		op.AddSucc(succ)
	}
	if s.groups {
		p.groups.spelled = append(p.groups.spelled, op)
	}
	return op
}

func (p *parser) endsSpelling(s *spelling) bool {
	switch p.tok.kind {
	case word:
		switch p.tok.text {
		case "to", "unwind", "cleanup", "catch", "filter":
			return false
		case "call":
			return !strings.HasSuffix(string(s.text), "tail")
		}
		return s.text[len(s.text)-1] != ',' && p.atStatement()
	case punct:
		return p.tok.nesting() < 0 || p.is(",") && p.peek().kind == meta
	case local:
		return p.peek().text == "="
	}
	return p.tok.kind == endOfFile || p.tok.kind == label || p.tok.kind == record
}

func (p *parser) spellPart(s *spelling, beforeCallee bool) {
	start := p.tok.start
	switch {
	case p.tok.kind == endOfFile || p.tok.kind == invalid || s.depth > irfile.MaxNesting:
		p.expected("the rest of the instruction")
	case p.is("label"):
		s.succs = append(s.succs, p.target())
		s.text = append(append(s.text, "label "...), ir.LabelHole)
		return
	case p.tok.kind == local && s.awaiting:
		s.hole(ir.BareHole, p.value(s.awaited))
		return
	case p.tok.kind == local && s.unknown && !p.namesType(p.tok):
		s.hole(ir.BareHole, p.value(ir.Void()))
		return
	case p.atType(), p.tok.kind == word && bytes.HasSuffix(s.text, []byte(", ")) && p.peek().kind == local && !s.unknown:
		p.spellTyped(s, beforeCallee)
		return
	case p.is("to"):
		s.converted = s.depth == 0
	case (p.is("within") || p.is("from")) && !s.unknown:
		s.awaited, s.awaiting = ir.OpaqueType("token"), true
	case p.is("!") && p.peek().text == "{":
		p.next()
		s.depth++
	case p.tok.kind == word && p.peek().text == "(" && !s.unknown:
		p.next()
		s.text = append(s.text, withoutHoles(p.src[start:p.tok.start]+p.balanced())...)
		return
	case p.tok.kind == global:
		p.useGlobal()
	case p.tok.kind == punct:
		s.depth += p.tok.nesting()
		s.awaiting = false
	case p.tok.kind == group:
		s.groups = true
	}
	p.next()
	s.text = append(s.text, withoutHoles(p.since(start))...)
}

// spellTyped reads a type, and its value if that follows at once.
func (p *parser) spellTyped(s *spelling, beforeCallee bool) {
	t := p.parseType()
	if s.depth == 0 {
		if !s.sawType {
			s.first, s.sawType = t, true
		}
		s.last = t
	}
	s.awaited, s.awaiting = t, !isMetadata(t) && !s.unknown
	switch {
	case beforeCallee:
		s.awaited = ir.Void()
	case !isMetadata(t) && !t.IsVoid() && p.atValue() && (s.depth > 0 || !p.tok.startsLine) &&
		(!s.unknown || p.tok.nesting() <= 0 || t.IsVector() || t.IsAggregate()):
		s.hole(ir.TypedHole, p.value(t))
		return
	}
	s.text = append(s.text, withoutHoles(t.String())...)
}

func (s *spelling) hole(kind byte, v *ir.Value) {
	s.text, s.args, s.awaiting = append(s.text, kind), append(s.args, v), false
}

func (s *spelling) resultType(code ir.Opcode) ir.Type {
	switch code {
	case ir.CatchSwitch, ir.CatchPad, ir.CleanupPad:
		return ir.OpaqueType("token")
	case ir.CmpXchg:
		return ir.Struct(s.last, ir.Bool())
	case ir.AtomicRMW, ir.VAArg:
		return s.last
	case ir.LandingPad, ir.CallBr, ir.Unknown:
		if s.converted && s.unknown {
			return s.last
		}
		if s.first.Kind() == ir.FuncKind {
			return s.first.Elem()
		}
		return s.first
	}
	return ir.Void()
}

// withoutHoles escapes the bytes that would be taken for holes. They can stand only in strings and comments.
func withoutHoles(text string) string {
	for hole := byte(ir.TypedHole); hole <= ir.LabelHole; hole++ {
		if strings.IndexByte(text, hole) >= 0 {
			text = strings.ReplaceAll(text, string(hole), string(appendHex([]byte{'\\'}, uint64(hole), 2)))
		}
	}
	return text
}
