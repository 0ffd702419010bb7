package build

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.ll":     "define void @f() {\n  ret void\n}\n",
		"entry.ll": `{"directory": "/b", "command": "cc a.c"}`,
		"crash.sh": "# Crash reproducer for clang version 99.0.0\r\n# Driver args: \"-c\"\r\n \"/far/clang\" \"-cc1\" \"-D\" \"A=\\\"b\\\"\" \"a.c\"\r\n",
		"db.json": "\ufeff" + `[{"directory": "/b", "file": "../s/a.c", "command": "cc -c '../s/a.c'"},
			{"directory": "/b", "file": "/s/ba.c", "arguments": ["ccache", "cc", "-DX=a b", "/s/ba.c"]}]`,
	} {
		err := os.WriteFile(name, []byte(text), 0o600)
		if err != nil {
			t.Fatal(err)
		}
	}
	// Arguments are separated by |, and an empty answer stands for files of IR.
	for args, want := range map[string]string{
		"a.ll":            "",
		"a.ll|a.ll":       "",
		"missing.ll|a.ll": "",
		"entry.ll":        "",
		"my file.ll":      "",
		"-":               "",

		"nice|-n|10|time|-p|clang|-c|a.c":                    " [] clang -c a.c;",
		"clang-99|-O2|a.c":                                   " [] clang-99 -O2 a.c;",
		"A=1|/usr/bin/ccache|clang|-c|a.c":                   " [A=1] clang -c a.c;",
		"cd /b;clang -c 'a;b.c'>log&&mv a b":                 "/b [] clang -c 'a;b.c';",
		"(cd /b && clang -c a.c) # done":                     "/b [] clang -c a.c;",
		"cd|/b|&&|clang|-DX=$Y|a.c":                          "/b [] clang '-DX=$Y' a.c;",
		"[3/9] : && clang -flto a.o -o a 2>&1 && :":          " [] clang -flto a.o -o a;",
		"cd /b && env A='x y' clang -c a.c && mv a.Tpo a.Po": "/b [A=x y] clang -c a.c;",
		"     Running `CARGO=c rustc --cfg 'f=\"x\"' a.rs`":  ` [CARGO=c] rustc --cfg 'f="x"' a.rs;`,

		"crash.sh":    `. [] /far/clang -cc1 -D 'A="b"' a.c;`,
		"db.json|a.c": "/b [] cc -c ../s/a.c;",
		"db.json":     "/b [] cc -c ../s/a.c;/b [] cc '-DX=a b' /s/ba.c;",
		`{"directory": "/b", "command": "cc a.c"},`: "/b [] cc a.c;",
	} {
		got := ""
		words := strings.Split(args, "|")
		if Is(words) {
			commands, err := Read(words)
			if err != nil {
				t.Errorf("%s: %v", args, err)
			}
			for _, c := range commands {
				got += fmt.Sprintf("%s %v %s;", c.Dir, c.Env, c)
			}
		}
		if got != want {
			t.Errorf("%s:\n got %q\nwant %q", args, got, want)
		}
	}
}

func TestWhatMayWriteFilesNeedsConfinement(t *testing.T) {
	for line, want := range map[string]string{
		"clang -O2 -c a.c -o a.o":                      "",
		"clang a.c -Wl,--output=mine":                  "-Wl,--output=mine",
		"clang -c a.c -mllvm -info-output-file=a":      "info-output-file=a",
		"rustc a.rs -C llvm-args=-ir-dump-directory=a": "ir-dump-directory=a",
		"ld.lld a.o": "ld.lld",
	} {
		got := (Command{Words: strings.Fields(line)}).unvetted()
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
