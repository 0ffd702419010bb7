package bugreport

import (
	"encoding/base64"
	"encoding/json"

	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// These are the parts of Compiler Explorer's client state.
type (
	explorerSession struct {
		ID        int                `json:"id"`
		Language  string             `json:"language"`
		Source    string             `json:"source"`
		Compilers []explorerCompiler `json:"compilers"`
	}
	explorerCompiler struct {
		ID      string `json:"id"`
		Options string `json:"options"`
	}
)

// ExplorerLink returns an address that opens the program and its command on Compiler Explorer, with the tool's trunk.
// The address itself holds both. It is "" if that site has no such tool, or if they are too long.
func (r Report) ExplorerLink() string {
	// Servers commonly take a request of 8 KiB.
	const longest = 6 << 10
	r = r.public()
	c := r.Command.WithoutFiles()
	id := map[string]string{toolcmd.Opt: "opttrunk", toolcmd.Llc: "llctrunk", toolcmd.MLIROpt: "mliropttrunk"}[c.Tool.Name]
	if r.Result.Imposed {
		c = c.Plus("-" + verdict.OrderFlag)
	}
	if id == "" || !c.Tool.Standard || r.Script != "" || len(r.Program) > longest || !Fits(r.Program) {
		return ""
	}
	_, language := r.file()
	session := explorerSession{1, language, string(runline.Strip(r.Program)), []explorerCompiler{{id, withoutFolders(toolcmd.Quote(c.Arguments()...))}}}
	state, _ := json.Marshal(map[string][]explorerSession{"sessions": {session}}) // text always can be
	link := "https://godbolt.org/clientstate/" + base64.URLEncoding.EncodeToString(state)
	if len(link) > longest {
		return ""
	}
	return link
}
