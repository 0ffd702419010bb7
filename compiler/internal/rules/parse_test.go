package rules

import (
	"strings"
	"testing"
)

func TestErrorsGiveLineAndColumn(t *testing.T) {
	for text, want := range map[string]string{
		"a: add(x, 0) x":                              `1:14: expected "=>", found "x"`,
		"# c\n\na: add(x, 0)\n   => y":                "4:7: y is not a value of the pattern",
		"a: plus(x, 0) => x":                          "1:4: plus is neither an integer operation nor",
		"a: add(x) => x":                              "1:4: add takes 2 operands, not 1",
		"a: and.nsw(x, y) => x":                       "1:8: and cannot be marked nsw",
		"a: icmp(x, y) => true":                       "1:4: icmp needs a predicate",
		"a: add(x, C) => x if C < 3":                  "1:24: say whether this is unsigned or signed",
		"a: add(x, C) => x if x == C":                 "1:24: a guard can only compute with constants",
		"a: add(x:i8, y:i16) => x":                    "1:14: this is an i16 where an i8 is needed",
		"a: add(x, y) => zext(trunc(x))":              "1:22: the type of this is not known",
		"a: r@add(x, y) => r":                         "1:19: the replacement cannot use the value that it replaces",
		"a: br(c) => c":                               "1:13: only a branch can replace a branch",
		"a: x => x":                                   "1:4: a pattern must be an operation",
		"a: add(x, 0) => x\na: or(x, 0) => x":         "2:1: a is already defined on line 1",
		"a: OP(x, K) => x for OP/K in add/0, mul":     "1:37: each choice needs one value",
		"pass cse":                                    "1:6: the passes that take rules are combine",
		"a: add(x, 99999999999999999999) => x":        "1:11: 99999999999999999999 is not a number",
		"a: add(x, 0) => x ; old":                     "1:19: unexpected character ';'",
		"a: add(x, 0) => " + strings.Repeat("(", 2e3): "1:1: a rule may have at most",
	} {
		_, err := Parse("f", text, []string{"combine"})
		if err == nil || !strings.HasPrefix(err.Error(), "f:"+want) {
			t.Errorf("%.60q gave %v, want f:%s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("pass combine\na: select(c, e@E(x), C) => E(select(c, x, trunc(C)))\n  if !oneuse(e) || E(trunc(C):x) >=s -C for E in zext, sext")
	f.Add("b: br(icmp.inverse.P(x:i8, INT_MIN)) => br.swapped(true) for P/Q in eq/1, ne/2")
	f.Fuzz(func(t *testing.T, text string) {
		list, err := Parse("f", text, []string{"combine"})
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("no position in %q", err)
		}
		NewSet(list)
	})
}
