package corpus

import (
	"fmt"
	"os"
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
			if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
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
			var got strings.Builder
			for _, f := range findings {
				_, c, err := s.Finding(f.ID)
				fmt.Fprintf(&got, "%s %s %s x%d ignored=%t minimal=%t steps=%d seed=%d %q %v\n%s\n",
					f.ID, f.Verdict, f.Status, f.Count, f.Ignored, c.Minimal, len(c.Result.Steps), c.Seed, c.Target, err, c.Reduced)
			}
			if want, _ := os.ReadFile("testdata/format1.txt"); got.String() != string(want) {
				t.Errorf("the store now reads as:\n%s", &got)
			}
			var page strings.Builder
			if err := s.WriteReport(&page); err != nil || !strings.Contains(page.String(), "Programs per second") {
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
				if findings, err := s.Findings(); len(findings) != n {
					b.Fatal(len(findings), err)
				}
				s.Close()
			}
		})
	}
}
