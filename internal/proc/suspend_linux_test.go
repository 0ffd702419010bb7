package proc

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func isStopped(pid string) bool {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	return bytes.Contains(stat, []byte(") T "))
}

func TestSuspendStopsTheCommandsToo(t *testing.T) {
	const fileVariable = "PROC_TEST_SUSPEND"
	pidIn := func(file string) (pid string) {
		await(func() bool {
			text, _ := os.ReadFile(file)
			pid = strings.TrimSpace(string(text))
			return pid != ""
		})
		return pid
	}
	if os.Getenv(fileVariable) != "" {
		c := shell(`sh -c 'echo $$ >"$` + fileVariable + `"; while :; do sleep 0.01; done'; true`)
		c.CPU = time.Hour
		go func() {
			pidIn(os.Getenv(fileVariable))
			Suspend()
		}()
		run(t, c)
		return
	}
	file := filepath.Join(t.TempDir(), "pid")
	victim := exec.Command(os.Args[0], "-test.run=^TestSuspendStopsTheCommandsToo$")
	victim.Env = append(os.Environ(), fileVariable+"="+file)
	err := victim.Start()
	if err != nil {
		t.Fatal(err)
	}
	command := pidIn(file)
	await(func() bool { return isStopped(strconv.Itoa(victim.Process.Pid)) })
	// A shell whose child was stopped before it could start its program waits for that child.
	await(func() bool {
		children, _ := os.ReadFile("/proc/" + command + "/task/" + command + "/children")
		return isStopped(command) || isStopped(strings.TrimSpace(string(children)))
	})
	err = victim.Process.Signal(syscall.SIGCONT)
	if err != nil {
		t.Fatal(err)
	}
	await(func() bool { return !isStopped(command) })
	err = victim.Process.Kill()
	if err != nil || victim.Wait() == nil {
		t.Fatal("the victim was not killed", err)
	}
	await(gone(command))
}

func TestKernelBoundsACommandToo(t *testing.T) {
	c := shell(`until [ "$(ulimit -t)" != unlimited ]; do sleep 0.01; done; ulimit -t`)
	c.CPU = 30 * time.Second
	r := run(t, c)
	if string(r.Stdout) != "120\n" {
		t.Errorf("%+v", r)
	}
}
