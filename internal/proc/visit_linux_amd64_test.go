package proc

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

// startSteady returns the process, and what ends it and checks that it came to no harm.
func startSteady(t *testing.T) (pid int, finish func()) {
	testenv.Need(t, "gcc")
	path := filepath.Join(t.TempDir(), "steady")
	messages, err := exec.Command("gcc", "-O2", "-pthread", "-o", path, "testdata/steady.c").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, messages)
	}
	cmd := exec.CommandContext(t.Context(), path)
	input, _ := cmd.StdinPipe()
	pipe, _ := cmd.StdoutPipe()
	err = cmd.Start()
	if err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	_, err = output.ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return cmd.Process.Pid, func() {
		input.Close()
		last, _ := io.ReadAll(output)
		err := cmd.Wait()
		if err != nil || string(last) != "wrong 0, interrupted 0, shared 0, child -1\n" {
			t.Errorf("%v: %s", err, last)
		}
	}
}

// copyOf forks a thread of a process, calls f with the copy, and leaves nothing behind.
func copyOf(space *ptrace.Space, thread int, f func(*ptrace.Tracee) error) error {
	watchdog := ptrace.Watchdog{Limit: time.Hour}
	var c *ptrace.Copy
	err := ptrace.Visit(space, thread, watchdog, func(t *ptrace.Tracee) (err error) {
		c, err = t.Fork()
		return err
	})
	if err != nil {
		return err
	}
	err = c.Examine(0, watchdog, f)
	c.Kill()
	return errors.Join(err, ptrace.Visit(space, thread, watchdog, func(t *ptrace.Tracee) error { return t.Bury(c) }))
}

func TestCopyCannotTouchTheWorld(t *testing.T) {
	pid, finish := startSteady(t)
	defer finish()
	space, err := newRunner(t).ReadSpace(pid)
	if err != nil {
		t.Fatal(err)
	}
	for _, thread := range readThreads(pid) {
		err := onDisposableThread(func() error {
			return copyOf(space, thread.ID, func(c *ptrace.Tracee) error {
				err := errors.Join(NewStack(c), Isolate(c))
				if err != nil {
					return err
				}
				for _, function := range []string{"scribble", "reap"} {
					_, err := c.Call(time.Second, c.Address(function))
					if !errors.Is(err, ptrace.ErrCallFailed) {
						t.Errorf("%s: %v", function, err)
					}
				}
				opened, err := c.Call(time.Second, c.Address("speak"))
				if opened != 0 {
					t.Errorf("it opened a file: %v", err)
				}
				return setWord(c, c.Address("seed"), 4)
			})
		})
		if errors.Is(err, ptrace.ErrForbidden) && !testenv.Required() {
			t.Skip(err)
		}
		if err != nil {
			t.Error(err)
		}
	}
	left := descendants(pid)
	if len(left) > 0 {
		t.Errorf("the copies %v are left", left)
	}
}

// TestVisitedProcessSurvivesItsTracer kills a tracer that spends all its time on stopping and copying threads.
func TestVisitedProcessSurvivesItsTracer(t *testing.T) {
	const pidVariable = "PROC_TEST_VISIT"
	if os.Getenv(pidVariable) != "" {
		pid, _ := strconv.Atoi(os.Getenv(pidVariable))
		space, err := newRunner(t).ReadSpace(pid)
		working := slices.DeleteFunc(readThreads(pid), func(thread Thread) bool { return thread.ID == pid })
		fmt.Println(errors.Join(err, onDisposableThread(func() (err error) {
			for round := 0; err == nil; round++ {
				err = copyOf(space, working[round%len(working)].ID, func(*ptrace.Tracee) error { return nil })
				if round == 0 && err == nil {
					fmt.Println("visiting")
				}
			}
			return err
		})))
		return
	}
	pid, finish := startSteady(t)
	defer finish()
	random := rand.New(rand.NewPCG(1, 2))
	for range 25 {
		tracer := exec.Command(os.Args[0], "-test.run=^TestVisitedProcessSurvivesItsTracer$")
		tracer.Env = append(os.Environ(), fmt.Sprint(pidVariable, "=", pid))
		output, err := tracer.StdoutPipe()
		if err != nil || tracer.Start() != nil {
			t.Fatal("cannot start the tracer", err)
		}
		line, _ := bufio.NewReader(output).ReadString('\n')
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		_ = tracer.Process.Kill()
		_ = tracer.Wait()
		// Yama lets no process trace its sibling.
		if line != "visiting\n" && !testenv.Required() {
			t.Skip(line)
		}
		if line != "visiting\n" {
			t.Fatal(line)
		}
	}
	await(func() bool { return !slices.ContainsFunc(descendants(pid), isRunning) })
}
