package irtext_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/irtext"
)

// TestLoad holds each file of testdata/load.txtar against the one after it: the notes or the error, and then the
// numbered lines that are left.
func TestLoad(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/load.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for i := 0; i < len(archive.Files); i += 2 {
		file, want := archive.Files[i], string(archive.Files[i+1].Data)
		got := describeLoad(t, file.Name, file.Data)
		if got != want {
			t.Errorf("%s is read as\n%swant\n%s", file.Name, got, want)
		}
	}
}

func describeLoad(t *testing.T, name string, data []byte) string {
	t.Helper()
	err := os.WriteFile(name, data, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	text, notes, err := irtext.Load(name)
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	var got strings.Builder
	for _, note := range notes {
		fmt.Fprintln(&got, note)
	}
	for i, line := range strings.Split(string(text), "\n") {
		words := strings.Fields(line)
		if len(words) > 0 {
			fmt.Fprintln(&got, i+1, strings.Join(words, " "))
		}
	}
	return got.String()
}

func TestNoBreakSpacesStayOnlyInStrings(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.ll")
	err := os.WriteFile(path, []byte("\u00a0@s =\u00a0global [2 x i8] c\"\u00a0\""), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	text, _, err := irtext.Load(path)
	if string(text) != " @s = global [2 x i8] c\"\u00a0\"" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestDamagedBitcodeIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	const block = "BC\xc0\xde" + "\x35\x14\x00\x00" + "\x02\x00\x00\x00" + "12345678"
	for data, want := range map[string]string{
		block[:4]:  "cut short after 4 bytes",
		block[:17]: "cut short after 17 bytes",
		"\xff\xfeB\x00C\x00\x14\x25\x90\x255\x00\x00\x00": "saved as text",
		"BC\ufffd\ufffd5\x14\x00\x00":                     "saved as text",
	} {
		got := describeLoad(t, "a.bc", []byte(data))
		if !strings.Contains(got, "damaged bitcode: it") || !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", data, got, want)
		}
	}
	got := describeLoad(t, "a.bc", []byte(block))
	if strings.HasPrefix(got, "error") {
		t.Errorf("a whole block gives %s", got)
	}
}
