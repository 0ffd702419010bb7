package diagnose

import (
	"fmt"
	"strings"
	"testing"
)

func TestReadPassLog(t *testing.T) {
	for name, test := range map[string]struct{ log, want string }{
		"LLVM 22": {`Running pass: GlobalOptPass on [module]
Running pass: InlinerPass on (f, g) (2 nodes)
Running pass: SROAPass on f (45 instructions)
Running analysis: LoopAnalysis on f
Running pass: LCSSAPass on f (20 instructions)
Running pass: LICMPass on loop %b7 in function f
Running pass: GVNPass on f (84 instructions)
`, "GlobalOptPass  0 0 false; InlinerPass f 0 0 false; SROAPass f 45 20 false; LCSSAPass f 20 0 false; LICMPass f 0 0 true; GVNPass f 84 0 false"},
		"LLVM 16": {"Running pass: LCSSAPass on f (20 instructions)\nRunning pass: LICMPass on b7\n", "LCSSAPass f 20 0 false; LICMPass f 0 0 true"},
		"LLVM 14": {
			"Running pass: LCSSAPass on f\nRunning pass: LICMPass on Loop at depth 3 containing: %b7<header>\nRunning pass: GVNPass on g\n",
			"LCSSAPass f 0 0 false; LICMPass f 0 0 true; GVNPass g 0 0 false",
		},
		"legacy": {`[2027-01-02 06:00:00.1] 0x5600     Executing Pass 'Canonicalize natural loops' on Function 'f'...
remark: <unknown>:0:0: Canonicalize natural loops: Function: f: IR instruction count changed from 10 to 12; Delta: 2
[2027-01-02 06:00:00.2] 0x5601       Executing Pass 'Loop Strength Reduction' on Loop 'body'...
`, "Canonicalize natural loops f 10 12 false; Loop Strength Reduction f 12 0 false"},
	} {
		var got []string
		for _, p := range ReadPassLog(test.log) {
			got = append(got, fmt.Sprint(p.Pass, " ", p.Function, " ", p.Before, p.After, p.OnLoop))
			line, _, _ := strings.Cut(test.log[p.Offset:], "\n")
			if !strings.Contains(line, p.Pass) {
				t.Errorf("%s: %s is placed at %q", name, p.Pass, line)
			}
		}
		joined := strings.Join(got, "; ")
		if joined != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, joined, test.want)
		}
	}
}
