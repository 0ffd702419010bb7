package ir

// Opcode says what an operation does.
type Opcode uint8

// The opcodes. Pure intrinsics are opcodes too; any other intrinsic is a Call.
const (
	// Unknown is any operation that is only carried along; it may have any effect. In MLIR, Text is its name
	// and Meta holds its attributes.
	Unknown Opcode = iota
	// Debug is a debug record or intrinsic. It has no effect, and its operands need not dominate it.
	Debug

	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	FNeg
	FAdd
	FSub
	FMul
	FDiv
	FRem
	ICmp
	FCmp

	Trunc
	ZExt
	SExt
	FPTrunc
	FPExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast

	Select
	Freeze
	// Phi takes Args[i] when entered from From[i], with one entry for each incoming edge.
	Phi
	ExtractElement
	InsertElement
	// ShuffleVector has its constant mask as the third operand.
	ShuffleVector
	ExtractValue
	InsertValue
	// Alloca reserves one Elem, or as many as its optional operand says.
	Alloca
	Load
	// Store writes Args[0] at Args[1].
	Store
	GEP
	// Call has the callee, then the arguments, then the operands of its bundles.
	Call

	Ret
	Br
	// CondBr goes to Succs[0] if Args[0] is true, and otherwise to Succs[1].
	CondBr
	// Switch goes to Succs[i] if Args[0] equals Args[i], and otherwise to Succs[0].
	Switch
	Unreachable
	// Invoke is a Call that returns to Succs[0] and unwinds to Succs[1].
	Invoke

	IndirectBr
	CallBr
	Resume
	LandingPad
	CatchSwitch
	CatchPad
	CleanupPad
	CatchRet
	CleanupRet
	Fence
	CmpXchg
	AtomicRMW
	VAArg

	SMax
	SMin
	UMax
	UMin
	SAddSat
	UAddSat
	SSubSat
	USubSat
	SShlSat
	UShlSat
	SAddOverflow
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow
	Abs
	Ctlz
	Cttz
	Ctpop
	BSwap
	BitReverse
	FShl
	FShr
	SCmp
	UCmp
	Clmul

	FAbs
	Sqrt
	Floor
	Ceil
	Rint
	NearbyInt
	Round
	RoundEven
	Canonicalize
	FTrunc
	CopySign
	MinNum
	MaxNum
	Minimum
	Maximum
	MinimumNum
	MaximumNum
	FMA
	FMulAdd
	Ldexp
	IsFPClass
	FPToSISat
	FPToUISat

	ReduceAdd
	ReduceMul
	ReduceAnd
	ReduceOr
	ReduceXor
	ReduceSMax
	ReduceSMin
	ReduceUMax
	ReduceUMin
	ReduceFMax
	ReduceFMin
	ReduceFMaximum
	ReduceFMinimum
	ReduceFAdd
	ReduceFMul

	// Constant gives its constant operand a place in a block.
	Constant
	// IndexCast sign-extends or truncates to or from the index type, and IndexCastUI zero-extends.
	IndexCast
	IndexCastUI
	CeilDivS
	CeilDivU
	FloorDivS
	// AddUExtended gives the sum and the carry. The two multiplications give the low and the high half.
	AddUExtended
	MulSExtended
	MulUExtended
	// AffineApply evaluates the affine_map in Text on its dimensions and then its symbols.
	AffineApply
	// If runs Regions[0] if Args[0] is true, and otherwise Regions[1], which may have no block.
	If
	// For takes the bounds, the step and initial values. Its block takes the counter and those values.
	For
	// While runs Regions[0] on its operands, then Regions[1] for as long as the Condition holds.
	While
	Yield
	// Condition passes Args[1:] to the second region if Args[0] is true, and otherwise to the results.
	Condition
	// MemAlloca and MemAlloc take a size for each dynamic dimension of their result.
	MemAlloca
	MemAlloc
	MemDealloc
	// MemLoad takes a memref and indices; MemStore takes a value before them.
	MemLoad
	MemStore
	AsyncCreate
	AsyncCreateGroup
	AsyncAddToGroup
	// AsyncAddRef and AsyncDropRef have their count in Indices[0].
	AsyncAddRef
	AsyncDropRef
	AsyncAwait
	AsyncSetAvailable
	AsyncSetError
	AsyncIsError
	AsyncLoad
	AsyncStore

	// NumOpcodes is one more than the last opcode.
	NumOpcodes
)

var opcodes = [NumOpcodes]struct {
	name   string
	form   Form
	flags  Flags
	traits Traits
}{
	Unknown: {"unknown", Spelled, 0, Reads | Writes},
	Debug:   {"debug", Spelled, 0, Pinned},

	Add:  {"add", IntBinary, NUW | NSW, Commutative},
	Sub:  {"sub", IntBinary, NUW | NSW, 0},
	Mul:  {"mul", IntBinary, NUW | NSW, Commutative},
	UDiv: {"udiv", IntBinary, Exact, Traps},
	SDiv: {"sdiv", IntBinary, Exact, Traps},
	URem: {"urem", IntBinary, 0, Traps},
	SRem: {"srem", IntBinary, 0, Traps},
	Shl:  {"shl", IntBinary, NUW | NSW, 0},
	LShr: {"lshr", IntBinary, Exact, 0},
	AShr: {"ashr", IntBinary, Exact, 0},
	And:  {"and", IntBinary, 0, Commutative},
	Or:   {"or", IntBinary, Disjoint, Commutative},
	Xor:  {"xor", IntBinary, 0, Commutative},
	FNeg: {"fneg", FloatUnary, FastMath, 0},
	FAdd: {"fadd", FloatBinary, FastMath, Commutative},
	FSub: {"fsub", FloatBinary, FastMath, 0},
	FMul: {"fmul", FloatBinary, FastMath, Commutative},
	FDiv: {"fdiv", FloatBinary, FastMath, 0},
	FRem: {"frem", FloatBinary, FastMath, 0},
	ICmp: {"icmp", Compare, SameSign, 0},
	FCmp: {"fcmp", Compare, FastMath, 0},

	Trunc:         {"trunc", Cast, NUW | NSW, 0},
	ZExt:          {"zext", Cast, NNeg, 0},
	SExt:          {"sext", Cast, 0, 0},
	FPTrunc:       {"fptrunc", Cast, FastMath, 0},
	FPExt:         {"fpext", Cast, FastMath, 0},
	FPToUI:        {"fptoui", Cast, 0, 0},
	FPToSI:        {"fptosi", Cast, 0, 0},
	UIToFP:        {"uitofp", Cast, NNeg | FastMath, 0},
	SIToFP:        {"sitofp", Cast, FastMath, 0},
	PtrToInt:      {"ptrtoint", Cast, 0, 0},
	PtrToAddr:     {"ptrtoaddr", Cast, 0, 0},
	IntToPtr:      {"inttoptr", Cast, 0, 0},
	BitCast:       {"bitcast", Cast, 0, 0},
	AddrSpaceCast: {"addrspacecast", Cast, 0, 0},

	Select:         {"select", Special, FastMath, 0},
	Freeze:         {"freeze", Special, 0, 0},
	Phi:            {"phi", Special, FastMath, 0},
	ExtractElement: {"extractelement", Special, 0, 0},
	InsertElement:  {"insertelement", Special, 0, 0},
	ShuffleVector:  {"shufflevector", Special, 0, 0},
	ExtractValue:   {"extractvalue", Special, 0, 0},
	InsertValue:    {"insertvalue", Special, 0, 0},
	Alloca:         {"alloca", Special, 0, Traps},
	Load:           {"load", Special, Atomic | Volatile, Reads | Traps},
	Store:          {"store", Special, Atomic | Volatile, Writes | Traps},
	GEP:            {"getelementptr", Special, InBounds | NUSW | NUW, 0},
	Call:           {"call", Special, FastMath, Reads | Writes},

	Ret:         {"ret", Special, 0, Terminator},
	Br:          {"br", Special, 0, Terminator},
	CondBr:      {"condbr", Special, 0, Terminator},
	Switch:      {"switch", Special, 0, Terminator},
	Unreachable: {"unreachable", Special, 0, Terminator},
	Invoke:      {"invoke", Special, FastMath, Terminator | Reads | Writes},

	IndirectBr:  {"indirectbr", Spelled, 0, Terminator},
	CallBr:      {"callbr", Spelled, 0, Terminator | Reads | Writes},
	Resume:      {"resume", Spelled, 0, Terminator},
	LandingPad:  {"landingpad", Spelled, 0, Pad},
	CatchSwitch: {"catchswitch", Spelled, 0, Terminator | Pad},
	CatchPad:    {"catchpad", Spelled, 0, Pad},
	CleanupPad:  {"cleanuppad", Spelled, 0, Pad},
	CatchRet:    {"catchret", Spelled, 0, Terminator},
	CleanupRet:  {"cleanupret", Spelled, 0, Terminator},
	Fence:       {"fence", Spelled, 0, Reads | Writes},
	CmpXchg:     {"cmpxchg", Spelled, 0, Reads | Writes},
	AtomicRMW:   {"atomicrmw", Spelled, 0, Reads | Writes},
	VAArg:       {"va_arg", Spelled, 0, Reads | Writes},

	SMax:         {"smax", IntBinary, 0, Intrinsic | Commutative},
	SMin:         {"smin", IntBinary, 0, Intrinsic | Commutative},
	UMax:         {"umax", IntBinary, 0, Intrinsic | Commutative},
	UMin:         {"umin", IntBinary, 0, Intrinsic | Commutative},
	SAddSat:      {"sadd.sat", IntBinary, 0, Intrinsic | Commutative},
	UAddSat:      {"uadd.sat", IntBinary, 0, Intrinsic | Commutative},
	SSubSat:      {"ssub.sat", IntBinary, 0, Intrinsic},
	USubSat:      {"usub.sat", IntBinary, 0, Intrinsic},
	SShlSat:      {"sshl.sat", IntBinary, 0, Intrinsic},
	UShlSat:      {"ushl.sat", IntBinary, 0, Intrinsic},
	SAddOverflow: {"sadd.with.overflow", IntOverflow, 0, Intrinsic | Commutative},
	UAddOverflow: {"uadd.with.overflow", IntOverflow, 0, Intrinsic | Commutative},
	SSubOverflow: {"ssub.with.overflow", IntOverflow, 0, Intrinsic},
	USubOverflow: {"usub.with.overflow", IntOverflow, 0, Intrinsic},
	SMulOverflow: {"smul.with.overflow", IntOverflow, 0, Intrinsic | Commutative},
	UMulOverflow: {"umul.with.overflow", IntOverflow, 0, Intrinsic | Commutative},
	Abs:          {"abs", IntWithFlag, 0, Intrinsic},
	Ctlz:         {"ctlz", IntWithFlag, 0, Intrinsic},
	Cttz:         {"cttz", IntWithFlag, 0, Intrinsic},
	Ctpop:        {"ctpop", IntUnary, 0, Intrinsic},
	BSwap:        {"bswap", IntUnary, 0, Intrinsic},
	BitReverse:   {"bitreverse", IntUnary, 0, Intrinsic},
	FShl:         {"fshl", IntTernary, 0, Intrinsic},
	FShr:         {"fshr", IntTernary, 0, Intrinsic},
	SCmp:         {"scmp", ThreeWay, 0, Intrinsic | Recent},
	UCmp:         {"ucmp", ThreeWay, 0, Intrinsic | Recent},
	Clmul:        {"clmul", IntBinary, 0, Intrinsic | Commutative | Recent},

	FAbs:         {"fabs", FloatUnary, FastMath, Intrinsic},
	Sqrt:         {"sqrt", FloatUnary, FastMath, Intrinsic},
	Floor:        {"floor", FloatUnary, FastMath, Intrinsic},
	Ceil:         {"ceil", FloatUnary, FastMath, Intrinsic},
	Rint:         {"rint", FloatUnary, FastMath, Intrinsic},
	NearbyInt:    {"nearbyint", FloatUnary, FastMath, Intrinsic},
	Round:        {"round", FloatUnary, FastMath, Intrinsic},
	RoundEven:    {"roundeven", FloatUnary, FastMath, Intrinsic},
	Canonicalize: {"canonicalize", FloatUnary, FastMath, Intrinsic},
	FTrunc:       {"trunc", FloatUnary, FastMath, Intrinsic},
	CopySign:     {"copysign", FloatBinary, FastMath, Intrinsic},
	MinNum:       {"minnum", FloatBinary, FastMath, Intrinsic | Commutative},
	MaxNum:       {"maxnum", FloatBinary, FastMath, Intrinsic | Commutative},
	Minimum:      {"minimum", FloatBinary, FastMath, Intrinsic | Commutative},
	Maximum:      {"maximum", FloatBinary, FastMath, Intrinsic | Commutative},
	MinimumNum:   {"minimumnum", FloatBinary, FastMath, Intrinsic | Commutative | Recent},
	MaximumNum:   {"maximumnum", FloatBinary, FastMath, Intrinsic | Commutative | Recent},
	FMA:          {"fma", FloatTernary, FastMath, Intrinsic},
	FMulAdd:      {"fmuladd", FloatTernary, FastMath, Intrinsic},
	Ldexp:        {"ldexp", FloatScale, FastMath, Intrinsic | Recent},
	IsFPClass:    {"is.fpclass", FloatClass, 0, Intrinsic | Recent},
	FPToSISat:    {"fptosi.sat", Cast, 0, Intrinsic},
	FPToUISat:    {"fptoui.sat", Cast, 0, Intrinsic},

	ReduceAdd:      {"vector.reduce.add", IntReduce, 0, Intrinsic},
	ReduceMul:      {"vector.reduce.mul", IntReduce, 0, Intrinsic},
	ReduceAnd:      {"vector.reduce.and", IntReduce, 0, Intrinsic},
	ReduceOr:       {"vector.reduce.or", IntReduce, 0, Intrinsic},
	ReduceXor:      {"vector.reduce.xor", IntReduce, 0, Intrinsic},
	ReduceSMax:     {"vector.reduce.smax", IntReduce, 0, Intrinsic},
	ReduceSMin:     {"vector.reduce.smin", IntReduce, 0, Intrinsic},
	ReduceUMax:     {"vector.reduce.umax", IntReduce, 0, Intrinsic},
	ReduceUMin:     {"vector.reduce.umin", IntReduce, 0, Intrinsic},
	ReduceFMax:     {"vector.reduce.fmax", FloatReduce, FastMath, Intrinsic},
	ReduceFMin:     {"vector.reduce.fmin", FloatReduce, FastMath, Intrinsic},
	ReduceFMaximum: {"vector.reduce.fmaximum", FloatReduce, FastMath, Intrinsic | Recent},
	ReduceFMinimum: {"vector.reduce.fminimum", FloatReduce, FastMath, Intrinsic | Recent},
	ReduceFAdd:     {"vector.reduce.fadd", FloatFold, FastMath, Intrinsic},
	ReduceFMul:     {"vector.reduce.fmul", FloatFold, FastMath, Intrinsic},

	Constant:          {"constant", Structured, 0, 0},
	IndexCast:         {"index_cast", Structured, 0, 0},
	IndexCastUI:       {"index_castui", Structured, 0, 0},
	CeilDivS:          {"ceildivsi", Structured, 0, Traps},
	CeilDivU:          {"ceildivui", Structured, 0, Traps},
	FloorDivS:         {"floordivsi", Structured, 0, Traps},
	AddUExtended:      {"addui_extended", Structured, 0, Commutative},
	MulSExtended:      {"mulsi_extended", Structured, 0, Commutative},
	MulUExtended:      {"mului_extended", Structured, 0, Commutative},
	AffineApply:       {"affine.apply", Structured, 0, 0},
	If:                {"if", Structured, 0, Nests | Traps},
	For:               {"for", Structured, 0, Nests | Traps},
	While:             {"while", Structured, 0, Reads | Writes},
	Yield:             {"yield", Structured, 0, Terminator},
	Condition:         {"condition", Structured, 0, Terminator},
	MemAlloca:         {"memref.alloca", Structured, 0, Traps},
	MemAlloc:          {"memref.alloc", Structured, 0, Traps},
	MemDealloc:        {"memref.dealloc", Structured, 0, Writes},
	MemLoad:           {"memref.load", Structured, 0, Reads | Traps},
	MemStore:          {"memref.store", Structured, 0, Writes | Traps},
	AsyncCreate:       {"async.create", Structured, 0, Reads | Writes},
	AsyncCreateGroup:  {"async.create_group", Structured, 0, Reads | Writes},
	AsyncAddToGroup:   {"async.add_to_group", Structured, 0, Reads | Writes},
	AsyncAddRef:       {"async.add_ref", Structured, 0, Reads | Writes},
	AsyncDropRef:      {"async.drop_ref", Structured, 0, Reads | Writes},
	AsyncAwait:        {"async.await", Structured, 0, Reads | Writes},
	AsyncSetAvailable: {"async.set_available", Structured, 0, Reads | Writes},
	AsyncSetError:     {"async.set_error", Structured, 0, Reads | Writes},
	AsyncIsError:      {"async.is_error", Structured, 0, Reads | Writes},
	AsyncLoad:         {"async.load", Structured, 0, Reads | Writes},
	AsyncStore:        {"async.store", Structured, 0, Reads | Writes},
}

// recentFlags says which of the flags above LLVM 14 lacks.
var recentFlags = [...]struct {
	code  Opcode
	flags Flags
	age   Traits
}{
	{Or, Disjoint, Recent},
	{ZExt, NNeg, Recent},
	{UIToFP, NNeg, Recent},
	{Trunc, NUW | NSW, Recent},
	{GEP, NUSW | NUW, Recent},
	{ICmp, SameSign, Recent},
	{FPTrunc, FastMath, Recent},
	{FPExt, FastMath, Recent},
	{UIToFP, FastMath, Trunk},
	{SIToFP, FastMath, Trunk},
}
