package narrow

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// A simplification returns a changed copy of one pass of a pipeline.
type simplification func(toolcmd.Pass) toolcmd.Pass

// plainest drops the adaptors and the parameters that a pipeline does not need, since other versions of the tool may
// not know them.
func plainest(passes []toolcmd.Pass, suffices func([]toolcmd.Pass) (bool, error)) error {
	tried := map[string]bool{toolcmd.SpellPipeline(passes): true}
	for _, simplify := range simplifications(passes) {
		plainer := make([]toolcmd.Pass, len(passes))
		for i, p := range passes {
			plainer[i] = simplify(p)
		}
		spelled := toolcmd.SpellPipeline(plainer)
		if tried[spelled] {
			continue
		}
		tried[spelled] = true
		enough, err := suffices(plainer)
		if err != nil {
			return err
		}
		if enough {
			passes = plainer
		}
	}
	return nil
}

// simplifications lists the boldest first. An adaptor comes before those around it, without which it may not be valid.
func simplifications(passes []toolcmd.Pass) []simplification {
	all := []simplification{
		func(p toolcmd.Pass) toolcmd.Pass { return toolcmd.Pass{Text: p.Name()} },
		func(p toolcmd.Pass) toolcmd.Pass { return toolcmd.Pass{Text: p.Text} },
	}
	var parameters []simplification
	for _, pass := range passes {
		for _, adaptor := range slices.Backward(pass.Within) {
			all = append(all, replacingAdaptor(adaptor))
			parameters = append(parameters, replacingAdaptor(adaptor, toolcmd.Pass{Text: adaptor}.Name()))
		}
		parameters = append(parameters, func(p toolcmd.Pass) toolcmd.Pass {
			if p.Text == pass.Text {
				p.Text = p.Name()
			}
			return p
		})
	}
	return append(all, parameters...)
}

func replacingAdaptor(adaptor string, with ...string) simplification {
	return func(p toolcmd.Pass) toolcmd.Pass {
		i := slices.Index(p.Within, adaptor)
		if i >= 0 {
			p.Within = slices.Concat(p.Within[:i], with, p.Within[i+1:])
		}
		return p
	}
}
