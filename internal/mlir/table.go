package mlir

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// layout says which types the custom form `name operands flags attributes : types` spells.
type layout uint8

const (
	// own is for an operation that follows none of the other layouts.
	own          layout = iota
	uniform             // the one type of all operands and of the result
	comparing           // the operands' type, after a predicate
	converting          // T to U
	selecting           // the result's type, after the condition's if that is a vector
	carrying            // both results
	halving             // the one type of the operands and of both results
	passing             // every operand's type
	creating            // the result's type; an operand is an index
	firstOperand        // the first operand's type
	storing             // the second operand's type
)

type entry struct {
	name   string
	code   ir.Opcode
	layout layout
}

var operations = []entry{
	{"arith.addi", ir.Add, uniform}, {"arith.subi", ir.Sub, uniform}, {"arith.muli", ir.Mul, uniform},
	{"arith.divui", ir.UDiv, uniform}, {"arith.divsi", ir.SDiv, uniform},
	{"arith.remui", ir.URem, uniform}, {"arith.remsi", ir.SRem, uniform},
	{"arith.ceildivsi", ir.CeilDivS, uniform}, {"arith.ceildivui", ir.CeilDivU, uniform}, {"arith.floordivsi", ir.FloorDivS, uniform},
	{"arith.shli", ir.Shl, uniform}, {"arith.shrui", ir.LShr, uniform}, {"arith.shrsi", ir.AShr, uniform},
	{"arith.andi", ir.And, uniform}, {"arith.ori", ir.Or, uniform}, {"arith.xori", ir.Xor, uniform},
	{"arith.maxsi", ir.SMax, uniform}, {"arith.minsi", ir.SMin, uniform},
	{"arith.maxui", ir.UMax, uniform}, {"arith.minui", ir.UMin, uniform},
	{"arith.negf", ir.FNeg, uniform}, {"arith.addf", ir.FAdd, uniform}, {"arith.subf", ir.FSub, uniform},
	{"arith.mulf", ir.FMul, uniform}, {"arith.divf", ir.FDiv, uniform}, {"arith.remf", ir.FRem, uniform},
	{"arith.maximumf", ir.Maximum, uniform}, {"arith.minimumf", ir.Minimum, uniform},
	{"arith.maxnumf", ir.MaxNum, uniform}, {"arith.minnumf", ir.MinNum, uniform},
	{"arith.cmpi", ir.ICmp, comparing}, {"arith.cmpf", ir.FCmp, comparing}, {"arith.select", ir.Select, selecting},
	{"arith.trunci", ir.Trunc, converting}, {"arith.extui", ir.ZExt, converting}, {"arith.extsi", ir.SExt, converting},
	{"arith.truncf", ir.FPTrunc, converting}, {"arith.extf", ir.FPExt, converting}, {"arith.bitcast", ir.BitCast, converting},
	{"arith.fptoui", ir.FPToUI, converting}, {"arith.fptosi", ir.FPToSI, converting},
	{"arith.uitofp", ir.UIToFP, converting}, {"arith.sitofp", ir.SIToFP, converting},
	{"arith.index_cast", ir.IndexCast, converting}, {"arith.index_castui", ir.IndexCastUI, converting},
	{"arith.addui_extended", ir.AddUExtended, carrying},
	{"arith.mulsi_extended", ir.MulSExtended, halving}, {"arith.mului_extended", ir.MulUExtended, halving},
	{"arith.constant", ir.Constant, own}, {"ub.poison", ir.Constant, creating}, {"affine.apply", ir.AffineApply, own},

	{"func.return", ir.Ret, passing}, {"func.call", ir.Call, own},
	{"cf.br", ir.Br, own}, {"cf.cond_br", ir.CondBr, own}, {"cf.switch", ir.Switch, own},
	{"scf.if", ir.If, own}, {"scf.for", ir.For, own}, {"scf.while", ir.While, own},
	{"scf.yield", ir.Yield, passing}, {"scf.condition", ir.Condition, own},

	{"memref.alloca", ir.MemAlloca, own}, {"memref.alloc", ir.MemAlloc, own}, {"memref.dealloc", ir.MemDealloc, firstOperand},
	{"memref.load", ir.MemLoad, own}, {"memref.store", ir.MemStore, own},

	{"async.runtime.create", ir.AsyncCreate, creating}, {"async.runtime.create_group", ir.AsyncCreateGroup, creating},
	{"async.runtime.add_to_group", ir.AsyncAddToGroup, firstOperand}, {"async.runtime.await", ir.AsyncAwait, firstOperand},
	{"async.runtime.add_ref", ir.AsyncAddRef, firstOperand}, {"async.runtime.drop_ref", ir.AsyncDropRef, firstOperand},
	{"async.runtime.set_available", ir.AsyncSetAvailable, firstOperand}, {"async.runtime.set_error", ir.AsyncSetError, firstOperand},
	{"async.runtime.is_error", ir.AsyncIsError, firstOperand}, {"async.runtime.load", ir.AsyncLoad, firstOperand},
	{"async.runtime.store", ir.AsyncStore, storing},
}

var byName, byCode = func() (names map[string]entry, codes [ir.NumOpcodes]entry) {
	names = map[string]entry{}
	for _, e := range slices.Backward(operations) {
		names[e.name], codes[e.code] = e, e
	}
	return names, codes
}()

// Name returns the name of an operation in MLIR, or "" if MLIR has no spelling for it.
func Name(op *ir.Op) string {
	if op.Code == ir.Unknown {
		name, _, _ := strings.Cut(op.Text, textMark)
		return name
	}
	return byCode[op.Code].name
}

// Flags returns the flags that MLIR can spell on an opcode.
func Flags(code ir.Opcode) ir.Flags {
	if byCode[code].name == "" || code == ir.Select || code == ir.Call || code == ir.SIToFP || code == ir.UIToFP {
		return 0
	}
	return code.Flags() & (ir.NSW | ir.NUW | ir.Exact | ir.FastMath)
}

// predicates lists them in the order of their numbers in MLIR.
func predicates(code ir.Opcode) []ir.Predicate {
	if code == ir.ICmp {
		return []ir.Predicate{ir.EQ, ir.NE, ir.SLT, ir.SLE, ir.SGT, ir.SGE, ir.ULT, ir.ULE, ir.UGT, ir.UGE}
	}
	return []ir.Predicate{
		ir.FFalse, ir.FOEQ, ir.FOGT, ir.FOGE, ir.FOLT, ir.FOLE, ir.FONE, ir.FORD,
		ir.FUEQ, ir.FUGT, ir.FUGE, ir.FULT, ir.FULE, ir.FUNE, ir.FUNO, ir.FTrue,
	}
}

// signature returns the types of the operands and the results, given those that are spelled.
func (e entry) signature(spelled []ir.Type, operands int) (args, results []ir.Type) {
	if e.layout == passing {
		return spelled, nil
	}
	first, last := spelled[0], spelled[len(spelled)-1]
	args, results = slices.Repeat(spelled[:1], operands), []ir.Type{last}
	switch {
	case e.layout == comparing:
		results[0] = first.WithScalar(ir.Bool())
	case e.layout == selecting && len(spelled) == 1:
		args = []ir.Type{ir.Bool(), last, last}
	case e.layout == selecting:
		args = []ir.Type{first, last, last}
	case e.layout == carrying || e.layout == halving:
		results = []ir.Type{first, last}
	case e.layout == creating:
		args = indices(operands)
	case e.layout == storing:
		args, results = []ir.Type{first.Elem(), first}, nil
	case e.code == ir.AsyncAddToGroup:
		args, results[0] = []ir.Type{first, ir.OpaqueType(ir.AsyncGroup)}, ir.Index()
	case e.code == ir.AsyncIsError:
		results[0] = ir.Bool()
	case e.code == ir.AsyncLoad:
		results[0] = first.Elem()
	case e.layout == firstOperand:
		results = nil
	}
	return args, results
}

// spelledTypes is the reverse of signature.
func (e entry) spelledTypes(op *ir.Op) string {
	switch e.layout {
	case passing:
		return spellAll(ir.TypesOf(op.Args))
	case converting:
		return Spell(op.Args[0].Type) + " to " + Spell(op.Type())
	case carrying:
		return spellAll(ir.TypesOf(op.Results))
	case comparing, firstOperand:
		return Spell(op.Args[0].Type)
	case storing:
		return Spell(op.Args[1].Type)
	case selecting:
		if op.Args[0].Type.IsVector() {
			return spellAll(ir.TypesOf(op.Args[:2]))
		}
	}
	return Spell(op.Type())
}
