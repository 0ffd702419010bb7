package corpus

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// storeOf returns a held store with a finding for each case.
func storeOf(t testing.TB, dir string, cases ...Case) *Store {
	t.Helper()
	s, err := Hold(dir)
	if err != nil {
		t.Fatal(err)
	}
	err = sealed.Open(s).Update(func(tx record.Tx) {
		for _, c := range cases {
			c.Result = verdict.Signed(c.Result)
			tx.Add(c)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The fixture was written by the first release. It must never be written again.
func TestFormat1StaysReadable(t *testing.T) {
	for name, open := range map[string]func(string) (*Store, error){"Open": Open, "Hold": Hold} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			err := os.CopyFS(dir, os.DirFS("testdata/format1"))
			if err != nil {
				t.Fatal(err)
			}
			s, err := open(dir)
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			findings, err := s.Findings()
			if err != nil {
				t.Fatal(err)
			}
			// A later version of the signatures may merge findings, but every ID must still lead to its case.
			for id, want := range map[string]string{
				"045a3938": "hang failing x15 ignored=false seed=1 builtin --passes combine --fault umin-expand",
				"b374c0a2": "crash failing x1 ignored=false seed=1 builtin --passes combine --fault fold-unchecked-operand",
				"3d90ecce": "ignored=true seed=1 builtin --passes combine --fault select-to-logic",
				"f81874fe": "seed=1 builtin --passes combine --fault select-to-logic",
			} {
				f, c, err := s.Finding(id)
				got := fmt.Sprintf("%s %s x%d ignored=%t seed=%d %s", f.Verdict, f.Status, f.Count, f.Ignored, c.Seed, c.Target)
				listed := slices.ContainsFunc(findings, func(other Finding) bool { return other.ID == f.ID })
				if err != nil || !listed || !strings.HasSuffix(got, want) || !strings.Contains(c.Reduced, "define ") || c.Explanation == "" {
					t.Errorf("%s reads as %s, %+v, %v", id, got, c, err)
				}
			}
			var page strings.Builder
			err = s.WriteReport(&page)
			if err != nil || !strings.Contains(page.String(), "Programs per second") {
				t.Errorf("its campaigns are not in the report: %v", err)
			}
		})
	}
}

func BenchmarkOpenAndList(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			dir, program := b.TempDir(), strings.Repeat("  %sum = add nsw i32 %left, %right\n", 30)
			for start := 0; start < n; start += 5000 {
				cases := make([]Case, 5000)
				for i := range cases {
					cases[i] = Case{Result: verdict.Result{Verdict: verdict.Hang, Pass: fmt.Sprint("pass", start+i)}, Target: "opt -O2", Original: program}
				}
				storeOf(b, dir, cases...).Close()
			}
			for b.Loop() {
				s, err := Open(dir)
				if err != nil {
					b.Fatal(err)
				}
				findings, err := s.Findings()
				if len(findings) != n {
					b.Fatal(len(findings), err)
				}
				s.Close()
			}
		})
	}
}
