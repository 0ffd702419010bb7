//go:build amd64 || arm64

package proc

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/fixpoint/fixpoint/internal/testenv"
)

func needConfinement(t testing.TB) {
	err := newRunner(t).CanConfine()
	if errors.Is(err, ErrCannotConfine) && !testenv.Required() {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// attempts act on a folder that holds "file", and on a process, both of which the test has made.
func attempts(dir string, pid int) map[string]func() error {
	file := filepath.Join(dir, "file")
	open := func(path string, flags int) func() error {
		return func() error { _, err := unix.Open(path, flags, 0o600); return err }
	}
	socket := func(domain, kind int) func() error {
		return func() error { _, err := unix.Socket(domain, kind, 0); return err }
	}
	return map[string]func() error{
		"read":         open(file, unix.O_RDONLY),
		"null":         open(os.DevNull, unix.O_WRONLY|unix.O_TRUNC),
		"writable":     open(filepath.Join(dir, "writable", "new"), unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC),
		"write":        open(file, unix.O_WRONLY),
		"create":       open(file+"2", unix.O_WRONLY|unix.O_CREAT),
		"open-trunc":   open(file, unix.O_RDONLY|unix.O_TRUNC),
		"truncate":     func() error { return os.Truncate(file, 0) },
		"remove":       func() error { return os.Remove(filepath.Join(dir, "spare")) },
		"chmod":        func() error { return os.Chmod(file, 0o644) },
		"chown":        func() error { return os.Chown(file, os.Getuid(), os.Getgid()) },
		"utimes":       func() error { return os.Chtimes(file, time.Now(), time.Now()) },
		"udp":          socket(unix.AF_INET, unix.SOCK_DGRAM),
		"unix":         socket(unix.AF_UNIX, unix.SOCK_STREAM),
		"signal":       func() error { return unix.Kill(pid, 0) },
		"limit":        func() error { return unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
		"start":        exec.Command("/bin/sh", "-c", ":").Run,
		"start-itself": exec.Command(os.Args[0], "-test.run=^$").Run,
	}
}

func TestConfinement(t *testing.T) {
	const dirVariable, pidVariable = "PROC_TEST_DIR", "PROC_TEST_PID"
	dir := os.Getenv(dirVariable)
	if dir != "" {
		pid, _ := strconv.Atoi(os.Getenv(pidVariable))
		all := attempts(dir, pid)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			if all[name]() == nil {
				fmt.Print(name, " ")
			}
		}
		os.Exit(0)
	}
	needConfinement(t)
	bystander := exec.CommandContext(t.Context(), "sleep", "1000")
	err := bystander.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bystander.Wait() })
	newest, _ := landlockVersion()
	for name, test := range map[string]struct {
		landlock int
		children bool
		want     string
	}{
		"unconfined":     {0, false, strings.Join(slices.Sorted(maps.Keys(attempts("", 0))), " ")},
		"confined":       {newest, false, "null read writable"},
		"first Landlock": {1, false, "null read writable"},
		"with children":  {newest, true, "null read start start-itself writable"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			writable := filepath.Join(dir, "writable")
			err := errors.Join(os.Mkdir(writable, 0o700), os.WriteFile(dir+"/file", nil, 0o600), os.WriteFile(dir+"/spare", nil, 0o600))
			if err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			cmd := exec.Command(os.Args[0], "-test.run=^TestConfinement$")
			cmd.Env = append(os.Environ(), dirVariable+"="+dir, pidVariable+"="+strconv.Itoa(bystander.Process.Pid))
			cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = strings.NewReader(""), &out, &out, &syscall.SysProcAttr{}
			if test.landlock == 0 {
				err = cmd.Start()
			} else {
				err = startUnder(test.landlock, cmd, Confinement{Writable: []string{writable}, Children: test.children})
			}
			err = errors.Join(err, cmd.Wait())
			if err != nil || strings.TrimSpace(out.String()) != test.want {
				t.Errorf("%v\nallowed: %s\nwant:    %s", err, &out, test.want)
			}
		})
	}
}

func TestConfinedProgramCannotBecomeAnother(t *testing.T) {
	needConfinement(t)
	c := shell("echo started; exec /bin/echo other")
	c.Confine = &Confinement{}
	r := run(t, c)
	if string(r.Stdout) != "started\n" {
		t.Errorf("stdout %q", r.Stdout)
	}
}

func TestChildrenOfAScriptStayConfined(t *testing.T) {
	needConfinement(t)
	c := shell("")
	c.Path, c.CPU, c.Confine = filepath.Join(t.TempDir(), "wrapper"), time.Minute, &Confinement{}
	const script = "#!/bin/sh\nmktemp >/dev/null && timeout 100 nice sh -c 'echo ran >/dev/stdout; echo >\"$0\"' \"$0.out\"\n"
	err := os.WriteFile(c.Path, []byte(script), 0o700)
	if err != nil {
		t.Fatal(err)
	}
	r := run(t, c)
	_, err = os.Stat(c.Path + ".out")
	if string(r.Stdout) != "ran\n" || err == nil {
		t.Errorf("stdout %q, stderr %q, the file: %v", r.Stdout, r.Stderr, err)
	}
	err = os.WriteFile(c.Path+".out", nil, 0o600)
	if err != nil {
		t.Errorf("the caller was confined too: %v", err)
	}
}

func TestConfinedCompilersDumpTheirStacks(t *testing.T) {
	needConfinement(t)
	for tool, input := range map[string]string{
		"opt-22":      "define void @f%d() {\n ret void\n}\n",
		"llc-22":      "define void @f%d() {\n ret void\n}\n",
		"mlir-opt-22": "func.func @f%d() {\n return\n}\n",
	} {
		t.Run(tool, func(t *testing.T) {
			testenv.Need(t, tool)
			c := Command{Path: tool, CPU: time.Minute, Memory: 1 << 30, Stdout: 1000, Stderr: 1 << 20, Abort: true, Confine: &Confinement{}}
			c.Stdin = fmt.Appendf(nil, input, 0)
			if !run(t, c).Succeeded() {
				t.Error("it fails on a small input")
			}
			for i := range 500_000 {
				c.Stdin = fmt.Appendf(c.Stdin, input, i+1)
			}
			c.CPU = 250 * time.Millisecond
			r := run(t, c)
			if r.Watchdog != CPUTime || !strings.Contains(string(r.Stderr), "libLLVM") {
				t.Errorf("watchdog %d, stderr %s", r.Watchdog, r.Stderr)
			}
		})
	}
}

func BenchmarkStart(b *testing.B) {
	needConfinement(b)
	r := newRunner(b)
	for name, confine := range map[string]*Confinement{"plain": nil, "confined": {}} {
		b.Run(name, func(b *testing.B) {
			c := shell(":")
			c.Confine = confine
			for b.Loop() {
				_, err := r.Run(b.Context(), c)
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
