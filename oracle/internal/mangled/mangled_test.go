package mangled

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestKindsOfFunction(t *testing.T) {
	kinds := map[string]*regexp.Regexp{
		"adaptor": FunctionAdaptor, "compiler": Compiler, "dispatcher": Dispatcher, "executor": Executor, "function": FunctionPasses,
		"generator": CodeGenerator, "legacy": LegacyPasses, "module": ModulePasses, "operation": OperationPasses, "scheduler": Scheduler,
	}
	for symbol, want := range map[string]string{
		"main":              "dispatcher",
		"mainloop":          "",
		RunModulePasses:     "compiler dispatcher module",
		RunLegacyPassesImpl: "compiler dispatcher legacy module",
		RunOperationPasses:  "compiler dispatcher operation",
		DAGEmit:             "compiler dispatcher generator",
		DAGCombine:          "compiler",
		ModulePrint:         "compiler",

		"_ZN4llvm11PassManagerINS_8FunctionENS_15AnalysisManagerIS1_JEEEJEE3runE": "compiler dispatcher function",
		"_ZN4llvm13FPPassManager13runOnFunctionERNS_8FunctionE":                   "compiler dispatcher function legacy",
		"_ZN4llvm27ModuleToFunctionPassAdaptor3runERNS_6ModuleE":                  "adaptor compiler dispatcher module",
		// A loop pipeline may never settle, so what runs it is no dispatcher.
		"_ZN4llvm25FunctionToLoopPassAdaptor3runERNS_8FunctionE": "compiler",
		"_ZN4llvm17ScheduleDAGMILive8scheduleEv":                 "compiler scheduler",
		"_ZN4llvm3orc9runAsMainEPFiiPPcE":                        "compiler executor",
		"_ZN4llvm5MCJIT11runFunctionEPNS_8FunctionE":             "compiler executor",
	} {
		var got []string
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			if kinds[kind].MatchString(symbol) {
				got = append(got, kind)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is %q, want %q", symbol, got, want)
		}
	}
}
