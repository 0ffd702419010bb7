//go:build !linux || !(amd64 || arm64)

package proc

import (
	"fmt"
	"os/exec"
)

func startConfined(*exec.Cmd, Confinement) error {
	return fmt.Errorf("%w: that takes Linux on x86-64 or AArch64", ErrCannotConfine)
}
