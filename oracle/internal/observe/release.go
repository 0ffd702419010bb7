package observe

import (
	"cmp"
	"regexp"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// versionText is how LLVM names its release in bitcode and in assembly. Even a stripped build has that.
var versionText = regexp.MustCompile(`LLVM(?: version | )?(\d\d+\.\d+\.\d+)`)

// releaseIn returns that of the LLVM in a file, or "".
func releaseIn(m ptrace.Module) string {
	for _, data := range m.Constants() {
		match := versionText.FindSubmatch(data)
		if match != nil {
			return string(match[1])
		}
	}
	return ""
}

// release returns the file that holds LLVM, and its version.
func release(s *ptrace.Space) (library, version string) {
	for _, m := range s.Modules {
		if holdsLLVM(m) {
			library = cmp.Or(library, m.Path)
			version := releaseIn(m)
			if version != "" {
				return m.Path, version
			}
		}
	}
	return library, ""
}
