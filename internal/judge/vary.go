package judge

import (
	"math/rand/v2"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// What a campaign can be told to vary.
const (
	// VaryAll is whatever a command leaves open. The others replace what it says.
	VaryAll       = "all"
	VaryPasses    = "passes"
	VaryPipelines = "pipelines"
	VaryTriples   = "triples"
	VaryCPUs      = "cpus"
)

// Setting is a family of commands that run much the same code of a tool: a back end with one instruction selector,
// or a pass.
type Setting struct {
	Name string
	// Weight is its share of a campaign's time before anything is known of it.
	Weight int
	// Draw returns one of the commands, having seen the tool take it. It fails if the build lacks the setting.
	Draw func(*rand.Rand) (toolcmd.Command, bool)
}
