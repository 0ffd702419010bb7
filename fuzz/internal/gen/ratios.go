package gen

import "github.com/fixpoint/fixpoint/fuzz/internal/choose"

// ratios holds every number that shapes the programs.
type ratios struct {
	// A program has about this many operations. Most real hangs need under a dozen.
	minSize, maxSize int
	// Some productions ask for more than their size, so a style that stresses them needs a bound to end at all.
	mostPicks int
	// Few parameters make operands meet again, which is what most rewrites look for.
	params int

	// How often a style has each feature. Those that keep behaviour from being judged are rare.
	features [numFeatures]choose.Percent
	// A style drops some productions and multiplies the weight of others by stress.
	dropped, stressed choose.Percent
	stress            int

	// Most rewrites want a constant on the right; a shared operand is the next most common demand.
	constantOperand, sharedOperand choose.Percent
	// Rewrites compare constants with each other, so independent ones would seldom match.
	relatedConstant choose.Percent
	// A rewrite written for splats meets its limits in uneven lanes, in poison lanes, and in expressions
	// that look constant but do not fold.
	unevenLanes, undefinedLane, constantExpr choose.Percent
	// Among such expressions, an operation on constants alone stays, and meets rewrites that never expect one.
	constantLeaf choose.Percent
	// An address cut into lanes crashes opt in many places for few reasons, and no front end writes one.
	addressLanes choose.Percent
	// Maintainers want no reports that rest on undef, so poison is the usual undefined lane.
	undef choose.Percent
	// More flags would make most results poison, and leave nothing to compare.
	flag, attribute choose.Percent
	// A second use switches off the rewrites that ask for a single one, but not their inverses.
	extraUse choose.Percent
	// A second type is needed for casts, but values of one type combine more.
	otherType choose.Percent
	// Unguarded divisors and shift amounts are undefined on many inputs.
	unguarded choose.Percent
	// Ways to leave a block other than a plain branch, where the style has them.
	switchExit, earlyExit, deadBlock choose.Percent
	// Unswitching and select lowering leave frozen conditions in most optimized programs.
	frozenCondition choose.Percent
	// A phi of constants is the commonest in real code. Among threads one computed value makes a phi differ
	// whatever the branches do, which leaves nothing to get wrong.
	bareGraph, bareThreadGraph choose.Percent
	// How often a block of a graph may be branched back to, and a counted loop can also be left at its top.
	loopHead, secondExit choose.Percent
	// A loop may compute something that is the same on every trip and is wanted only afterwards. Passes both
	// hoist and sink such a value.
	invariant choose.Percent
	// disguise hides a constant behind an operation, where the style is redundant.
	disguise choose.Percent
	// Markers keep most rewrites away from memory, so most functions have none.
	marked choose.Percent
	// Any access can be volatile, but only scalars atomic. Real code seldom has both markers, or a narrow scope.
	onlyVolatile, volatileAtomic, narrowScope choose.Percent

	// A narrow style multiplies its few stressed productions by so much that it has hardly any other. Only then does a
	// rewrite of five or six operations of one kind find its pattern.
	narrow       choose.Percent
	narrowStress int
	// How many styles have a theme. Peephole combiners are best served by many small programs, and passes that wait
	// for a theme by little else: its weight is multiplied by awaited.
	themed, themedForCombiner, themedForPass choose.Percent
	awaited                                  int
	// A function of this many operations takes no further theme.
	crowded int
	// In a loop or a run, most leaves are elements of arrays. The others are the same on every trip or lane.
	elementLeaf choose.Percent
	// Pragmas and goals override the cost models, which must be tested too.
	loopHint, funcAttribute choose.Percent
	// probes bounds how often one writer asks a back end about generic intrinsics, and about its own.
	probes int

	weights weights
	themes  themeWeights
}

// themeWeights says how often each theme is picked. Those lead that the most code of a compiler is about.
type themeWeights struct {
	arrayLoop, scan, run, bytes, stack, aggregate, atomic, cases, guards, calls, globals int
	library, generic, own, widened, lanes, wideFloat, strict, pressure                   int
	soft, illegal, pointers, collected, idiom                                            int
}

// weights says how often each production is picked among those that give the wanted type. Selects, compares
// and logic lead, because they have the most rewrites that run in both directions.
type weights struct {
	arithmetic, logic, shift, division, minMax, saturating, overflow, bitCount, funnel, negation int
	resize, roundTrip, fromBool, bitCast, threeWay, convert                                      int
	compare, bitTest, shortCircuit, choice, comparedChoice, freeze, twin, identity, assumed      int
	substitution, equality                                                                       int
	floatArithmetic, floatSign, floatCall, floatCompare, floatClass                              int
	shuffle, insert, splat, extract, reduce                                                      int
	load, spill, address, pointerUse, call, invoke, branches, loop, thread                       int
	anyIntrinsic, listed, nestedTheme, idiom                                                     int
}

func defaultRatios() *ratios {
	return &ratios{
		minSize: 5, maxSize: 14, mostPicks: 100, params: 3,
		features: [numFeatures]choose.Percent{
			vectors: 30, floats: 22, oddWidths: 25, wideInts: 6, flags: 55, attributes: 35, extraUses: 50,
			controlFlow: 45, loops: 20, memory: 22, intrinsics: 55, redundancy: 20, undefinedLanes: 30,
			constantExprs: 14, scalable: 8, exceptions: 3, deadCode: 10, threads: 6, equalities: 30, costlyNumbers: 5,
		},
		dropped: 25, stressed: 15, stress: 5,
		constantOperand: 45, sharedOperand: 35, relatedConstant: 40,
		unevenLanes: 25, undefinedLane: 12, constantExpr: 45, constantLeaf: 35, addressLanes: 15, undef: 15,
		flag: 22, attribute: 25, extraUse: 12, otherType: 25, unguarded: 35,
		switchExit: 15, earlyExit: 10, deadBlock: 20, frozenCondition: 15,
		bareGraph: 25, bareThreadGraph: 70, loopHead: 30, secondExit: 30, invariant: 25, disguise: 25,
		marked: 20, onlyVolatile: 40, volatileAtomic: 20, narrowScope: 25,
		weights: weights{
			arithmetic: 16, logic: 18, shift: 10, division: 3, minMax: 8, saturating: 2, overflow: 2,
			bitCount: 4, funnel: 2, negation: 5,
			resize: 10, roundTrip: 3, fromBool: 4, bitCast: 2, threeWay: 1, convert: 4,
			compare: 40, bitTest: 8, shortCircuit: 10, choice: 9, comparedChoice: 9, freeze: 4, twin: 6,
			identity: 5, assumed: 1, substitution: 3, equality: 40,
			floatArithmetic: 22, floatSign: 14, floatCall: 12, floatCompare: 30, floatClass: 4,
			shuffle: 12, insert: 5, splat: 4, extract: 8, reduce: 4,
			load: 6, spill: 3, address: 20, pointerUse: 2, call: 1, invoke: 6, branches: 9, loop: 6, thread: 8,
			anyIntrinsic: 2, listed: 25, nestedTheme: 6, idiom: 2,
		},
		themed: 70, themedForCombiner: 25, themedForPass: 90, awaited: 20,
		narrow: 35, narrowStress: 20, crowded: 30, elementLeaf: 75, loopHint: 35, funcAttribute: 10, probes: 3,
		themes: themeWeights{
			arrayLoop: 14, scan: 2, run: 10, bytes: 6, stack: 6, aggregate: 2, atomic: 6, cases: 3, guards: 5, calls: 7, globals: 2,
			library: 3, generic: 20, own: 14, widened: 6, lanes: 10, wideFloat: 2, strict: 3, pressure: 1,
			soft: 4, illegal: 12, pointers: 5, collected: 1, idiom: 40,
		},
	}
}
