// Package mangled is the table of the symbols that Fixpoint looks for in LLVM and MLIR.
//
// Each name is the start of a symbol, as the Itanium C++ ABI spells it. It ends before the parameters that differ
// between releases, so it may match several overloads. `c++filt` reads a name once the rest is added.
package mangled

import "regexp"

// The namespaces.
const (
	LLVM = "_ZN4llvm"
	MLIR = "_ZN4mlir"
)

// Streams. StreamWrite is in every tool that is built on LLVM and has symbols.
const (
	StreamWrite       = "_ZN4llvm11raw_ostream5writeEPKcm"
	VectorStreamTable = "_ZTVN4llvm19raw_svector_ostreamE"
	VectorStreamWrite = "_ZN4llvm19raw_svector_ostream10write_implE"
	// PrettyStackState returns the innermost of the entries that a stack dump lists.
	PrettyStackState = "_ZN4llvm20SavePrettyStackStateEv"
)

// LLVM IR.
const (
	ModulePrint           = "_ZNK4llvm6Module5printERNS_11raw_ostreamE"
	FunctionPrint         = "_ZNK4llvm8Function5printE"
	ValuePrint            = "_ZNK4llvm5Value5printERNS_11raw_ostreamEb"
	ValueName             = "_ZNK4llvm5Value7getNameEv"
	ValueReplaceUses      = "_ZN4llvm5Value18replaceAllUsesWithE"
	InstructionFunction   = "_ZNK4llvm11Instruction11getFunctionEv"
	InstructionModule     = "_ZNK4llvm11Instruction9getModuleEv"
	InstructionIsDead     = "_ZN4llvm26isInstructionTriviallyDeadE"
	InstructionMoveBefore = "_ZN4llvm11Instruction10moveBeforeE"
	InstructionMoveAfter  = "_ZN4llvm11Instruction9moveAfterE"
	InstructionSalvage    = "_ZN4llvm16salvageDebugInfoERNS_11InstructionE"
	InstructionErase      = "_ZN4llvm11Instruction15eraseFromParentEv"
)

// The pass managers. The last three are called as a pass ends.
const (
	RunModulePasses    = "_ZN4llvm11PassManagerINS_6ModuleENS_15AnalysisManagerIS1_JEEEJEE3runE"
	RunLegacyPasses    = "_ZN4llvm6legacy11PassManager3runE"
	InvalidateFunction = "_ZN4llvm15AnalysisManagerINS_8FunctionEJEE10invalidateE"
	InvalidateModule   = "_ZN4llvm15AnalysisManagerINS_6ModuleEJEE10invalidateE"
	RemoveDeadPasses   = "_ZN4llvm13PMDataManager16removeDeadPassesE"
)

// The selection DAG. DAGReplaceUses matches the three overloads that follow it.
const (
	DAGCombine            = "_ZN4llvm12SelectionDAG7CombineE"
	DAGSort               = "_ZN4llvm12SelectionDAG22AssignTopologicalOrderEv"
	DAGClear              = "_ZN4llvm12SelectionDAG5clearEv"
	DAGUpdateOperands     = "_ZN4llvm12SelectionDAG18UpdateNodeOperandsE"
	DAGReplaceUses        = "_ZN4llvm12SelectionDAG18ReplaceAllUsesWithE"
	DAGReplaceValue       = DAGReplaceUses + "NS_7SDValueE"
	DAGReplaceNode        = DAGReplaceUses + "PNS_6SDNodeES2_"
	DAGReplaceValues      = DAGReplaceUses + "PNS_6SDNodeEPK"
	DAGReplaceOneOfValues = "_ZN4llvm12SelectionDAG25ReplaceAllUsesOfValueWithE"
	DAGEmit               = "_ZN4llvm16SelectionDAGISel17CodeGenAndEmitDAGE"
	NodePrint             = "_ZNK4llvm6SDNode6printrE"
)

// Machine IR.
const (
	MachineFunctionPrint = "_ZNK4llvm15MachineFunction5printE"
	MachineInstrPrint    = "_ZNK4llvm12MachineInstr5printERNS_11raw_ostreamEbbbb"
	MachineInstrFunction = "_ZNK4llvm12MachineInstr5getMFEv"
	MachineInstrIsDead   = "_ZN4llvm15isTriviallyDeadERKNS_12MachineInstrE"
	MachineInstrErase    = "_ZN4llvm12MachineInstr15eraseFromParentEv"
)

// MLIR.
const (
	RunOperationPasses  = "_ZN4mlir11PassManager3runE"
	OperationPrint      = "_ZN4mlir9Operation5printERN4llvm11raw_ostreamERKNS_15OpPrintingFlagsE"
	OperationIsDead     = "_ZN4mlir17isOpTriviallyDeadE"
	OperationFold       = "_ZN4mlir9Operation4foldERN4llvm15SmallVector"
	OperationErase      = "_ZN4mlir12RewriterBase7eraseOpE"
	BlockParent         = "_ZN4mlir5Block11getParentOpEv"
	NewPrintingFlags    = "_ZN4mlir15OpPrintingFlagsC1Ev"
	PrintInLocalScope   = "_ZN4mlir15OpPrintingFlags13useLocalScopeE"
	PrintAssumeVerified = "_ZN4mlir15OpPrintingFlags14assumeVerifiedE"
)

// These match whole kinds of function.
var (
	// Dispatcher matches those that take each pass, function, block or phase in turn, and so come to an end.
	Dispatcher = regexp.MustCompile(`^main$|^_ZN4llvm(11PassManagerINS_(8Function|6Module)E|27ModuleToFunctionPassAdaptor|` +
		`13FPPassManager|6legacy|15runPassPipeline|` +
		`16SelectionDAGISel(17CodeGenAndEmitDAG|20SelectAllBasicBlocks|16SelectBasicBlock|20runOnMachineFunction))|` +
		`^_ZN4mlir(6detail17OpToOpPassAdaptor|11PassManager)`)
	// FunctionPasses matches those that run the passes of one function.
	FunctionPasses = regexp.MustCompile(`^_ZN4llvm(13FPPassManager13runOnFunction|11PassManagerINS_8FunctionE)`)
	// Scheduler matches those that order instructions, which adds none and often takes quadratic time.
	Scheduler = regexp.MustCompile(`ScheduleDAG|Scheduler`)
)
