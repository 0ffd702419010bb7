package ir

// Predicate is the condition of an icmp or fcmp.
type Predicate uint8

// The predicates. Those of fcmp are FFalse plus a set of outcomes: 1 equal, 2 greater, 4 less, 8 unordered.
const (
	NoPredicate Predicate = iota
	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
	FFalse
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

var predicateNames = [...]string{
	"", "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
}

// predicateRange returns the first and last predicate of ICmp or FCmp.
func predicateRange(code Opcode) (first, last Predicate) {
	if code == FCmp {
		return FFalse, FTrue
	}
	return EQ, SLE
}

// PredicateNamed returns the predicate of ICmp or FCmp with that keyword, or NoPredicate.
func PredicateNamed(code Opcode, word string) Predicate {
	for p, last := predicateRange(code); p <= last; p++ {
		if predicateNames[p] == word {
			return p
		}
	}
	return NoPredicate
}

func (p Predicate) String() string { return predicateNames[p] }

// IsSigned reports whether p orders integers as signed.
func (p Predicate) IsSigned() bool { return p >= SGT && p <= SLE }

// Inverse returns the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	if p >= FFalse {
		return FFalse + (FTrue - p)
	}
	return [...]Predicate{EQ: NE, NE: EQ, UGT: ULE, UGE: ULT, ULT: UGE, ULE: UGT, SGT: SLE, SGE: SLT, SLT: SGE, SLE: SGT}[p]
}

// Swapped returns the predicate that gives the result of p with the operands exchanged.
func (p Predicate) Swapped() Predicate {
	if p >= FFalse {
		outcomes := p - FFalse
		return FFalse + (outcomes&9 | outcomes&2<<1 | outcomes&4>>1)
	}
	return [...]Predicate{EQ: EQ, NE: NE, UGT: ULT, UGE: ULE, ULT: UGT, ULE: UGE, SGT: SLT, SGE: SLE, SLT: SGT, SLE: SGE}[p]
}
