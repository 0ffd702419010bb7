package proc

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func shell(script string) Command {
	return Command{Path: "/bin/sh", Args: []string{"-c", script}, CPU: 100 * time.Millisecond, Memory: 1 << 30, Stdout: 1000, Stderr: 1000}
}

func newRunner(t testing.TB) *Runner {
	r, err := NewRunner()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func run(t *testing.T, c Command) Result {
	result, err := newRunner(t).Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// await polls until the condition holds. The test binary's own deadline ends a wait that never does.
func await(condition func() bool) {
	for !condition() {
		time.Sleep(5 * time.Millisecond)
	}
}

func gone(pid string) func() bool {
	return func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
		return err != nil || bytes.Contains(stat, []byte(") Z "))
	}
}

func TestWatchdogs(t *testing.T) {
	const spin = "while :; do :; done"
	hungry := shell(`x=x; while :; do x=$x$x; done`)
	hungry.CPU, hungry.Memory = time.Minute, 32<<20
	wrapped := hungry
	wrapped.Args = []string{"-c", "timeout 1000 sh -c 'x=x; for i in $(seq 26); do x=$x$x; done; sleep 1000'; true"}
	deaf := shell("trap '' ABRT TERM; " + spin)
	deaf.Abort = true
	for name, test := range map[string]struct {
		command Command
		want    Watchdog
	}{
		"spins":                  {shell(spin), CPUTime},
		"child spins":            {shell("(" + spin + "); true"), CPUTime},
		"spins in a new group":   {shell("timeout 1000 sh -c '" + spin + "'; true"), CPUTime},
		"spins in a new session": {shell("setsid -w sh -c '" + spin + "'; true"), CPUTime},
		"grows in a new group":   {wrapped, Memory},
		"ignores signals":        {deaf, CPUTime},
		"grows":                  {hungry, Memory},
		"sleeps":                 {shell("exec sleep 1000"), Idle},
		"is suspended":           {shell("(sleep 3; kill -CONT $$) & kill -STOP $$"), None},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := run(t, test.command).Watchdog
			if got != test.want {
				t.Errorf("watchdog %d, want %d", got, test.want)
			}
		})
	}
}

func TestFloodKeepsBothEnds(t *testing.T) {
	c := shell("echo first; head -c 5000000 /dev/zero; echo last")
	c.CPU = time.Minute
	r := run(t, c)
	if !r.Flooded || len(r.Stdout) > c.Stdout || !bytes.HasPrefix(r.Stdout, []byte("first")) || !bytes.HasSuffix(r.Stdout, []byte("last\n")) {
		t.Errorf("kept %d bytes, flooded %v", len(r.Stdout), r.Flooded)
	}
}

func TestForkedChildEndsWithItsParent(t *testing.T) {
	r := run(t, shell("sleep 1000 & echo $!"))
	if !r.Succeeded() {
		t.Fatalf("%+v", r)
	}
	await(gone(string(r.Stdout)))
}

func TestAbortReachesTheCompilerBehindAWrapper(t *testing.T) {
	c := shell(`timeout 1000 sh -c 'echo $$; trap "echo dump >&2" ABRT; while :; do :; done'; true`)
	c.Abort = true
	r := run(t, c)
	if r.Watchdog != CPUTime || string(r.Stderr) != "dump\n" {
		t.Errorf("watchdog %d, stderr %q", r.Watchdog, r.Stderr)
	}
	await(gone(string(r.Stdout)))
}

func TestNothingSurvivesKill9(t *testing.T) {
	const victimVariable = "PROC_TEST_VICTIM"
	pidFile := os.Getenv(victimVariable)
	if pidFile != "" {
		r := newRunner(t)
		fmt.Println(r.scratch)
		c := shell(`timeout 1000 sh -c 'echo $$ > "$` + victimVariable + `"; exec sleep 1000'; true`)
		c.CPU = time.Hour
		_, err := r.Run(context.WithoutCancel(t.Context()), c)
		t.Fatalf("the victim was not killed: %v", err)
	}
	pidFile = filepath.Join(t.TempDir(), "pid")
	victim := exec.Command(os.Args[0], "-test.run=^TestNothingSurvivesKill9$")
	victim.Env = append(os.Environ(), victimVariable+"="+pidFile)
	stdout, err := victim.StdoutPipe()
	if err != nil || victim.Start() != nil {
		t.Fatal("cannot start the victim", err)
	}
	scratch, _ := bufio.NewReader(stdout).ReadString('\n')
	var grandchild []byte
	await(func() bool {
		grandchild, _ = os.ReadFile(pidFile)
		return bytes.HasSuffix(grandchild, []byte("\n"))
	})
	err = victim.Process.Kill()
	if err != nil || victim.Wait() == nil {
		t.Fatal("the victim was not killed", err)
	}
	await(gone(string(grandchild)))
	await(func() bool {
		_, err := os.Stat(strings.TrimSpace(scratch))
		return os.IsNotExist(err)
	})
}

func TestRunnerThatCannotStartLeavesNoFolder(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("PATH", strings.Repeat("x", 4<<20)) // longer than the kernel lets a variable be
	r, err := NewRunner()
	if err == nil {
		r.Close()
		t.Fatal("the supervisor has started")
	}
	left, err := os.ReadDir(folder)
	if err != nil || len(left) > 0 {
		t.Errorf("it has left %v (%v)", left, err)
	}
}
