package proc

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/testenv"
)

func buildSpin(t *testing.T) string {
	testenv.Need(t, "gcc")
	path := filepath.Join(t.TempDir(), "spin")
	output, err := exec.Command("gcc", "-O1", "-pthread", "-o", path, "testdata/spin.c").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return path
}

func spinning(path, input string) Command {
	return Command{Path: path, Stdin: []byte(input), CPU: time.Minute, Memory: 1 << 30, Stdout: 1000, Stderr: 1000}
}

// fromStart traces a command before it reads its input.
func fromStart(t *testing.T, c Command, f func(*Process, *ptrace.Tracee) error) Result {
	var err error
	c.HoldInput, c.Observe = true, func(p *Process) {
		err = p.AttachAtStart("triple", func(tracee *ptrace.Tracee) error { return f(p, tracee) })
	}
	result := run(t, c)
	if errors.Is(err, ptrace.ErrCannotTrace) && !testenv.Required() {
		t.Skip(err)
	}
	if err != nil && !errors.Is(err, ptrace.ErrEnded) {
		t.Fatal(err)
	}
	return result
}

func toTheEnd(p *Process, tracee *ptrace.Tracee) error {
	p.SendInput()
	_, err := tracee.Next(ptrace.Forever)
	return err
}

func setWord(t *ptrace.Tracee, address, value uint64) error {
	return t.Write(address, binary.LittleEndian.AppendUint64(nil, value))
}

func TestTracing(t *testing.T) {
	spin := buildSpin(t)

	wrapped, confined := spinning("/bin/sh", "10"), spinning(spin, "10")
	wrapped.Args = []string{"-c", `timeout 1000 "$0"; true`, spin}
	if newRunner(t).CanConfine() == nil {
		confined.Confine = &Confinement{}
	}
	for name, c := range map[string]Command{"alone": spinning(spin, "10"), "wrapped": wrapped, "confined": confined} {
		t.Run("a hook calls and changes an argument, "+name, func(t *testing.T) {
			r := fromStart(t, c, func(p *Process, tracee *ptrace.Tracee) error {
				// Each thread starts work once, so the other cannot slip past while it steps.
				return errors.Join(tracee.Hook(tracee.Address("work"), func() error {
					tripled, err := tracee.Call(time.Second, tracee.Address("triple"), 100)
					return errors.Join(err, setWord(tracee, tracee.Arg(0), tripled))
				}), toTheEnd(p, tracee))
			})
			got := string(r.Stdout)
			if !r.Succeeded() || got != "345 345\n" && got != "345 45\n" && got != "45 345\n" {
				t.Errorf("%+v printed %q", r, got)
			}
		})
	}

	t.Run("failed calls and detaching leave it unharmed", func(t *testing.T) {
		r := fromStart(t, spinning(spin, "300000"), func(p *Process, tracee *ptrace.Tracee) error {
			err := tracee.Break(tracee.Address("tally"))
			p.SendInput()
			for range 50 {
				_, err := tracee.Next(ptrace.Forever)
				if err != nil {
					return err
				}
			}
			var names []string
			frames := tracee.Stack(100)
			for _, frame := range frames {
				names = append(names, tracee.NameAt(frame.Function))
			}
			outermost := frames[len(frames)-1].PC - 1
			module, _ := tracee.ModuleAt(outermost)
			whole := len(frames) > 2 && module.Unwind(outermost-module.Bias).Last
			if !whole || names[0] != "tally" || names[1] != "work" {
				t.Errorf("the stack is %q, whole %v", names, whole)
			}
			text, _ := tracee.CString(tracee.Address("greeting"), 100)
			if text != "hello" {
				t.Errorf("read %q", text)
			}
			for _, function := range []string{"crash", "forever"} {
				_, err := tracee.Call(5*time.Millisecond, tracee.Address(function))
				if !errors.Is(err, ptrace.ErrCallFailed) {
					t.Errorf("%s: %v", function, err)
				}
			}
			return err
		})
		if !r.Succeeded() || string(r.Stdout) != "44999850000 44999850000\n" {
			t.Errorf("%+v", r)
		}
	})

	t.Run("the watchdogs go on", func(t *testing.T) {
		c := spinning(spin, "")
		c.CPU, c.Abort = 100*time.Millisecond, true
		r := fromStart(t, c, func(p *Process, tracee *ptrace.Tracee) error {
			return errors.Join(tracee.Hook(tracee.Address("tally"), func() error { return nil }), toTheEnd(p, tracee))
		})
		if r.Watchdog != CPUTime {
			t.Errorf("%+v", r)
		}
	})

	t.Run("attaching late and ending", func(t *testing.T) {
		c := spinning("/bin/sh", "")
		c.Args = []string{"-c", `"$0"; true`, spin}
		var function string
		var err error
		c.Observe = func(p *Process) {
			defer p.End()
			p.Await(30 * time.Millisecond)
			err = p.Attach(func(tracee *ptrace.Tracee) error {
				_, err := tracee.Next(tracee.CPU() + time.Millisecond)
				function = tracee.NameAt(tracee.Registers.RIP)
				return err
			})
		}
		r := run(t, c)
		if errors.Is(err, ptrace.ErrCannotTrace) && !testenv.Required() {
			t.Skip(err)
		}
		if err != nil || r.Watchdog != Observer || function != "tally" && function != "work" {
			t.Errorf("stopped in %q: %v, %+v", function, err, r)
		}
	})
}

func TestToolWithoutTheSymbolGetsItsInput(t *testing.T) {
	c := spinning("cat", "text")
	var err error
	c.HoldInput, c.Observe = true, func(p *Process) { err = p.AttachAtStart("no_such_symbol", nil) }
	r := run(t, c)
	if !errors.Is(err, ptrace.ErrCannotTrace) || string(r.Stdout) != "text" {
		t.Errorf("%v, %+v", err, r)
	}
}

func TestNoStoppedProcessSurvivesKill9(t *testing.T) {
	const victimVariable = "PROC_TEST_TRACER"
	spin := os.Getenv(victimVariable)
	if spin != "" {
		fromStart(t, spinning(spin, ""), func(p *Process, tracee *ptrace.Tracee) error {
			err := errors.Join(tracee.Break(tracee.Address("work")), toTheEnd(p, tracee))
			if err != nil {
				return err
			}
			fmt.Println(tracee.Thread())
			time.Sleep(time.Hour)
			return nil
		})
		return
	}
	victim := exec.Command(os.Args[0], "-test.run=^TestNoStoppedProcessSurvivesKill9$")
	victim.Env = append(os.Environ(), victimVariable+"="+buildSpin(t))
	stdout, err := victim.StdoutPipe()
	if err != nil || victim.Start() != nil {
		t.Fatal("cannot start the victim", err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, err = strconv.Atoi(line[:max(0, len(line)-1)])
	if err != nil {
		if victim.Wait() != nil {
			t.Fatal(line)
		}
		t.Skip("tracing is forbidden here")
	}
	err = victim.Process.Kill()
	if err != nil || victim.Wait() == nil {
		t.Fatal("the victim was not killed", err)
	}
	await(gone(line))
}

func TestTracerHasAWatchdog(t *testing.T) {
	spin := buildSpin(t)
	hold := func(t *testing.T, f func(*ptrace.Tracee) error) (r Result, err error) {
		c := spinning(spin, "3")
		c.HoldInput, c.Observe = true, func(p *Process) {
			p.longestStop = 200 * time.Millisecond
			err = p.AttachAtStart("triple", func(tracee *ptrace.Tracee) error {
				_, err := tracee.Next(0)
				if err != nil {
					return err
				}
				return f(tracee)
			})
		}
		r = run(t, c)
		if errors.Is(err, ptrace.ErrCannotTrace) && !testenv.Required() {
			t.Skip(err)
		}
		return r, err
	}
	t.Run("an endless walk fails", func(t *testing.T) {
		ended := make(chan error, 1)
		_, _ = hold(t, func(tracee *ptrace.Tracee) (err error) {
			for err == nil {
				_, err = tracee.Word(tracee.Address("rounds"))
			}
			ended <- err
			return err
		})
		err := <-ended
		if !errors.Is(err, ptrace.ErrHeldTooLong) {
			t.Errorf("the walk ended with %v", err)
		}
	})
	t.Run("a tracer that never returns is given up", func(t *testing.T) {
		r, err := hold(t, func(*ptrace.Tracee) error {
			<-t.Context().Done()
			return nil
		})
		if !errors.Is(err, ErrTracerStuck) || r.Watchdog != Observer {
			t.Errorf("%v, %+v", err, r)
		}
	})
}
