package machine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
)

// soundEmulator is the version of qemu in which the instructions that an architecture lists as misemulated were seen to
// be right. They were seen to be wrong in 7.2.
const soundEmulator = 10

var emulatorBanner = regexp.MustCompile(`version (\d+)\.`)

// emulatorVersion returns the major version of qemu, or 0 if it does not say.
func (r *Runner) emulatorVersion() int {
	result, err := r.config.Processes.Run(context.Background(), proc.Command{
		Path: r.platform.emulator, Args: []string{"--version"}, CPU: time.Minute, Memory: 1 << 30, Stdout: 4096, Stderr: 4096,
	})
	match := emulatorBanner.FindSubmatch(result.Stdout)
	if err != nil || match == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(match[1])) // only digits were matched
	return version
}

// misemulated says which instruction in the code of a job the emulator is known to get wrong, or returns "".
func (r *Runner) misemulated(j *job, code Code) string {
	if r.platform.emulator == "" {
		return ""
	}
	opcode := j.firstOf(r.platform.stillMisemulated, code)
	if opcode != "" {
		return "qemu gets " + opcode + " wrong"
	}
	if r.platform.misemulated == "" || r.version() >= soundEmulator {
		return ""
	}
	opcode = j.firstOf(r.platform.misemulated, code)
	if opcode != "" {
		return fmt.Sprintf("qemu before version %d gets %s wrong", soundEmulator, opcode)
	}
	return ""
}

// firstOf returns the opcode of the first instruction of the job's functions whose start matches a pattern.
func (j *job) firstOf(pattern string, code Code) string {
	if pattern == "" {
		return ""
	}
	wanted := regexp.MustCompile(`^(?:` + pattern + `)`)
	for _, f := range listing.Read(code.Assembly(), false, true) {
		if !slices.ContainsFunc(j.trials.Funcs, func(run *ir.Func) bool { return run.Name == f.Name }) {
			continue
		}
		compiled := f.Code()
		i := slices.IndexFunc(compiled.Instructions, wanted.MatchString)
		if i >= 0 {
			return compiled.Opcodes[i]
		}
	}
	return ""
}
