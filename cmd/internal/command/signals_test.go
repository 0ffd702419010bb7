package command

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestInterruptEndsACommandThatIgnoresItsContext(t *testing.T) {
	givenUp := make(chan struct{})
	ctx, finished := withSignals(time.Millisecond, func() { close(givenUp) })
	defer finished()
	err := syscall.Kill(os.Getpid(), syscall.SIGINT)
	if err != nil {
		t.Fatal(err)
	}
	<-givenUp // the test binary's deadline ends a wait that never does
	if ctx.Err() == nil {
		t.Error("the command was given up without being asked to stop")
	}
}
