package build

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// mayRun refuses a build that could write into the user's tree, where the kernel cannot prevent that. Only the outputs
// that a compiler names for itself are known, so any option that it hands on unread might name a file.
func (s *session) mayRun() error {
	if s.Limits.Confined {
		return nil
	}
	word := s.unvetted()
	if word != "" {
		return fmt.Errorf("%s may write files, and this system cannot confine the build: leave it out, or use Linux 5.13 or later", word)
	}
	return nil
}

// unvetted returns a word of the command that may make it write a file which is not sent to the scratch folder, or "".
func (c Command) unvetted() string {
	args := arguments(c.Words[1:])
	name := filepath.Base(c.Words[0])
	if strings.HasPrefix(name, "ld") || strings.Contains(name, "lld") {
		return name // a linker has dozens of such options, each with several spellings
	}
	handedOn := args.only("-Wl,*", "-Wa,*", "-Wp,*", "-X*", "@*", "-Z*", "--print*", "-T*", "-fpass-plugin=*", "-fplugin*", "--config*")
	if len(handedOn) > 0 {
		return handedOn[0]
	}
	options := args.values("-mllvm ", "-mllvm=*")
	for _, word := range args {
		_, value, found := strings.Cut(strings.ReplaceAll(word, "llvm_args", "llvm-args"), "llvm-args=")
		if found {
			options = append(options, strings.Fields(value)...)
		}
	}
	return toolcmd.New(toolcmd.Opt, options...).Unvetted()
}
