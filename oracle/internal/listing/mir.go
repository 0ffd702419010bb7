package listing

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// MIR is what llc prints when it is stopped: the module as its passes on IR left it, and each function's machine IR.
type MIR struct {
	Module *ir.Module
	// Funcs has the names of the module's functions.
	Funcs map[string]*MachineFunc
}

// MachineFunc is a function in machine IR.
type MachineFunc struct {
	// Instructions is its text without the memory operands, and without the names of the IR.
	Instructions string
	Operands     []MemoryOperand
}

// MemoryOperand is what an instruction says of one of its accesses. Not every instruction says anything.
type MemoryOperand struct {
	Text                    string
	Reads, Writes, Volatile bool
	// Ordering is empty unless it is atomic, and Scope is empty for the whole system.
	Ordering, Scope string
	// Size is in bytes, or 0 if it is not fixed.
	Size uint64
	// Pointer is a value of the IR, spelled `%name`, `@name` or as a constant with its type. It is empty for other places,
	// such as spill slots. The access begins Offset bytes after it.
	Pointer string
	Offset  int64
}

var (
	memoryOperand = regexp.MustCompile(`\(((?:(?:[a-z-]+|"[^"]*") )*?)(load store|load|store) (?:syncscope\("([^"]*)"\) )?` +
		`(?:(unordered|monotonic|acquire|release|acq_rel|seq_cst) )?(?:[a-z_]+ )?(\([^()]*\)|[\w-]+)` +
		"(?: (?:from|into|on) (%ir\\.(?:\"[^\"]*\"|[\\w.$-]+)|@(?:\"[^\"]*\"|[\\w.$-]+)|`[^`]*`)(?: ([+-]) (\\d+))?)?")
	fixedType = regexp.MustCompile(`^\((?:<(\d+) x )?[sif](\d+)>?\)$`)
	irBlock   = regexp.MustCompile(` \(%ir-block\.[^)]*\)`)
)

// ReadMIR reads the output of llc -stop-after.
func ReadMIR(text string) (MIR, error) {
	documents := strings.Split(text, "\n...\n")
	var source strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(documents[0], "--- |\n")) {
		source.WriteString(strings.TrimPrefix(line, "  "))
	}
	m, err := llvm.ParseAny("machine IR", []byte(source.String()))
	mir := MIR{Module: m, Funcs: map[string]*MachineFunc{}}
	for _, document := range documents[1:] {
		_, rest, _ := strings.Cut(document, "\nname:")
		name, _, _ := strings.Cut(rest, "\n")
		_, body, found := strings.Cut(rest, "\nbody:")
		if found {
			mir.Funcs[llvm.SpellName(strings.Trim(name, " '"))] = readMachineFunc(body)
		}
	}
	return mir, err
}

func readMachineFunc(body string) *MachineFunc {
	var f MachineFunc
	var instructions strings.Builder
	for line := range strings.Lines(body) {
		instruction, operands, found := strings.Cut(line, " :: ")
		if strings.HasPrefix(instruction, "  bb.") {
			instruction = irBlock.ReplaceAllString(instruction, "")
		}
		instructions.WriteString(instruction)
		if !found {
			continue
		}
		for _, match := range memoryOperand.FindAllStringSubmatch(operands, -1) {
			f.Operands = append(f.Operands, readOperand(match))
		}
	}
	f.Instructions = instructions.String()
	return &f
}

func readOperand(match []string) MemoryOperand {
	flags, kind, typ, pointer, sign, offset := match[1], match[2], match[5], match[6], match[7], match[8]
	o := MemoryOperand{
		Text: match[0] + ")", Reads: kind != "store", Writes: kind != "load", Volatile: strings.Contains(flags, "volatile "),
		Scope: match[3], Ordering: match[4], Pointer: strings.Trim(strings.Replace(pointer, "%ir.", "%", 1), "`"),
	}
	// Only digits were matched, or nothing.
	o.Offset, _ = strconv.ParseInt(sign+offset, 10, 64)
	sized := fixedType.FindStringSubmatch(typ)
	if sized != nil {
		lanes, _ := strconv.ParseUint(sized[1], 10, 32)
		bits, _ := strconv.ParseUint(sized[2], 10, 32)
		o.Size = (max(lanes, 1)*bits + 7) / 8
	}
	return o
}
