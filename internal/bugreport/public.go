package bugreport

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// public returns the report without what belongs to the user and not to the bug, since it is meant to be published.
func (r Report) public() Report {
	r.Exhibits.Stderr = withoutFolders(arguments.ReplaceAllString(r.Exhibits.Stderr, ""))
	r.Result.Reason = withoutFolders(r.Result.Reason)
	r.Notes = slices.Clone(r.Notes)
	for i, note := range r.Notes {
		r.Notes[i] = withoutFolders(note)
	}
	r.Program = []byte(withoutSourceFolders(string(r.Program)))
	r.Exhibits.Output, r.Exhibits.Pair = withoutSourceFolders(r.Exhibits.Output), withoutSourceFolders(r.Exhibits.Pair)
	return r
}

var (
	// arguments matches the lines in which a compiler that has crashed repeats its whole command.
	arguments = regexp.MustCompile(`(?m)^(0\.\tProgram arguments:|note: compiler flags:).*\n?`)
	// folders matches an absolute path up to its last name, after what stands before it. In quotes it may hold spaces.
	folders      = regexp.MustCompile(`['"]/[^'"\n]*/|(^|[\s=(,:@]|\s-[A-Za-z])/([^\s/'"]+/)+`)
	systemFolder = regexp.MustCompile(`^(dev|bin|lib|usr/(bin|lib|include))/`)
	// sourceName matches the places in which IR and assembly name their source file.
	sourceName = regexp.MustCompile(`(?m)^(source_filename = |; ModuleID = |\s*\.file\s|.*!DIFile\().*`)
)

// withoutFolders makes each absolute path in a text relative to the current folder, or else cuts it down to its last
// name. The folders of the system stay, since they say nothing about the user.
func withoutFolders(text string) string {
	here, err := os.Getwd()
	if err == nil && here != "/" {
		text = strings.ReplaceAll(text, here+"/", "./")
	}
	return folders.ReplaceAllStringFunc(text, func(match string) string {
		before, path, _ := strings.Cut(match, "/")
		if systemFolder.MatchString(path) {
			return match
		}
		return before
	})
}

func withoutSourceFolders(program string) string {
	return sourceName.ReplaceAllStringFunc(program, withoutFolders)
}

var (
	// steering matches the options that say how code is compiled. The others find files, define macros or name outputs.
	steering = regexp.MustCompile(`^(-O|-m[^l]|-mlo|-f|-g|-std=|--target=|-target$|-cc1$|-triple$|-target-|-x|-c$|-S$|-shared$|-emit-|-vectorize-|` +
		`-mllvm|--lto-|-plugin-opt=|--edition|--crate-type|-C|-Z)`)
	// naming matches those among them that hold a name or a path of the user's.
	naming = regexp.MustCompile(`/|prefix-map|-dir\b|module-name|seed=|metadata=|extra-filename=|incremental=|link|^-C ?(save|remark)`)
	source = regexp.MustCompile(`^[^-].*\.(c|cc|cpp|cxx|C|m|mm|cu|i|ii|rs|ll|bc|o|a)$`)
)

// publicCommand keeps of a build's command the compiler, its sources and the options that steer it.
func publicCommand(line string) string {
	command, err := toolcmd.Split(line)
	if err != nil {
		return ""
	}
	words, kept := command.Arguments(), []string{filepath.Base(command.Program)}
	for len(words) > 0 {
		option := words[:1]
		if len(words) > 1 && takesValue(words[0]) {
			option = words[:2]
		}
		words = words[len(option):]
		switch {
		case steering.MatchString(option[0]) && !naming.MatchString(strings.Join(option, " ")):
			kept = append(kept, option...)
		case source.MatchString(option[0]):
			kept = append(kept, filepath.Base(option[0]))
		}
	}
	return toolcmd.Quote(kept...)
}

func takesValue(option string) bool {
	return slices.Contains([]string{
		"-o", "-D", "-U", "-MT", "-MQ", "-MF", "-include", "-main-file-name", "--cfg", "-Xclang", "-Xlinker",
		"-mllvm", "-target", "-triple", "-target-cpu", "-target-feature", "-target-abi", "-x", "-C", "-Z", "--edition", "--crate-type",
	}, option)
}
