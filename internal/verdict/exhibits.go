package verdict

import "regexp"

// Attempt is what one target made of a program.
type Attempt struct {
	Target string `json:"target"`
	// Place is the RUN line and the part of the file, as "line 3, b.ll", if the file chose the target.
	Place string `json:"place,omitempty"`
	// Version names the build, where versions of a tool are compared.
	Version string `json:"version,omitempty"`
	// Verdict is unknown if the target could not be run, or refused the program.
	Verdict Kind   `json:"verdict"`
	Reason  string `json:"reason,omitempty"`
	// Answer says whether the bug shows, where versions of a tool are compared.
	Answer Answer `json:"answer,omitempty"`
	// Growth says how the time of a blow-up grows on that version, if that was measured.
	Growth string `json:"growth,omitempty"`
}

// Exhibits show a failure to someone who has the compiler and nothing else.
type Exhibits struct {
	// Command is the target with the options that Fixpoint adds by itself, if the program needs any.
	Command string `json:"command,omitempty"`
	// Stderr is the message and the stack of a crash.
	Stderr string `json:"stderr,omitempty"`
	// Output is the IR or the assembly of a miscompile.
	Output string `json:"output,omitempty"`
	// Pair is a module in which the function that is miscompiled is @src, and its output @tgt.
	Pair string `json:"pair,omitempty"`
	// Driver is the harness: a module whose main calls the miscompiled machine code on the witness, and fails if that
	// goes wrong. DriverCommands build and run it, given ProgramFile and HarnessFile. Both names are released.
	Driver         string   `json:"driver,omitempty"`
	DriverCommands []string `json:"driver_commands,omitempty"`
}

var harnessOperand = regexp.MustCompile(`\w+\.ll`)

// HarnessName returns the file from which the commands read the harness. Stored findings have several names for it.
func (e Exhibits) HarnessName() string {
	if len(e.DriverCommands) < 2 {
		return HarnessFile
	}
	return harnessOperand.FindString(e.DriverCommands[1])
}

// The files that the commands of a harness read.
const (
	ProgramFile = "test.ll"
	HarnessFile = "harness.ll"
)
