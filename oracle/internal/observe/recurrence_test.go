package observe

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestRecordedLoops reads what was recorded of real compilers. Each file has the printings or graphs, one to a line
// after the number of calls in a period, and then what they should be found to say.
func TestRecordedLoops(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var r rewrites
			recording := archive.Files[0]
			if recording.Name == "graphs" {
				calls, graphs := decode[graph](t, recording.Data)
				r, _ = dagRecurrence(graphs, calls, true)
			} else {
				calls, printings := decode[printing](t, recording.Data)
				r, _ = listingRecurrence(printings, calls, true)
			}
			slices.Sort(r.repeats)
			got := fmt.Sprintf("closed %v, grows %v, repeats %q\n", r.closed, r.grows, slices.Compact(r.repeats))
			for _, step := range r.steps {
				got += strings.TrimSpace("== "+step.Rule) + "\n" + step.IR
			}
			want := string(archive.Files[1].Data)
			if got != want {
				t.Errorf("got:\n%swant:\n%s", got, want)
			}
		})
	}
}

func decode[S graph | printing](t *testing.T, data []byte) (calls int, states []S) {
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	err := decoder.Decode(&calls)
	for err == nil && decoder.More() {
		var state S
		err = decoder.Decode(&state)
		states = append(states, state)
	}
	if err != nil {
		t.Fatal(err)
	}
	return calls, states
}

func TestIdenticalFoldsDoNotRecur(t *testing.T) {
	var printings []printing
	for folded := range 8 {
		text := "define i32 @f(i32 %0) {\n"
		for i := range 20 - folded {
			text += fmt.Sprintf("  %%%d = add i32 %%%d, 0\n", i+1, i)
		}
		printings = append(printings, printing{Text: text + "}\n"})
	}
	r, found := listingRecurrence(printings, 1, true)
	if found || len(r.repeats) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestPeriodOfCalls(t *testing.T) {
	for calls, want := range map[string]int{
		strings.Repeat("aab", 12):              3,
		strings.Repeat("a", 40):                1,
		strings.Repeat("a", 10):                0,
		strings.Repeat("ab", 20) + "c":         0,
		strings.Repeat("abcdefghijklmnopq", 2): 0,
	} {
		var s sequence
		for _, c := range calls {
			s.add(event{site: site{caller: uint64(c)}})
		}
		got := len(s.period())
		if got != want {
			t.Errorf("%s has period %d, want %d", calls, got, want)
		}
	}
}
