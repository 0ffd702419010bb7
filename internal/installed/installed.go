// Package installed finds the versions of an LLVM tool that are on PATH.
package installed

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// Versions returns the commands that run a tool such as "opt": that name, then those with a version number,
// newest first. Names for one binary count once.
func Versions(tool string) (commands []string) {
	pattern := regexp.MustCompile(`^` + regexp.QuoteMeta(tool) + `-(\d+)$`)
	numbers := map[string]int{}
	var numbered []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH often names folders that do not exist
		for _, entry := range entries {
			match := pattern.FindStringSubmatch(entry.Name())
			if match != nil {
				numbers[match[0]], _ = strconv.Atoi(match[1])
				numbered = append(numbered, match[0])
			}
		}
	}
	slices.SortStableFunc(numbered, func(a, b string) int { return cmp.Compare(numbers[b], numbers[a]) })
	for _, command := range append([]string{tool}, numbered...) {
		if stat(command) != nil && !slices.ContainsFunc(commands, func(other string) bool { return Same(command, other) }) {
			commands = append(commands, command)
		}
	}
	return commands
}

// Same reports whether two commands exist and run one binary.
func Same(a, b string) bool {
	x, y := stat(a), stat(b)
	return x != nil && y != nil && os.SameFile(x, y)
}

func stat(command string) os.FileInfo {
	path, err := exec.LookPath(command)
	if err != nil {
		return nil
	}
	info, _ := os.Stat(path) // nil if the file has just gone
	return info
}

// Exists reports whether a command can be run.
func Exists(command string) bool { return stat(command) != nil }

// Resolve returns the file that a command runs, behind any links, or the command if there is none.
func Resolve(command string) string {
	path, err := exec.LookPath(command)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return command
	}
	return path
}

// CheckFolders returns an error unless each name that is not empty is that of a folder.
func CheckFolders(bins ...string) error {
	for _, bin := range bins {
		info, err := os.Stat(bin)
		if bin != "" && (err != nil || !info.IsDir()) {
			return fmt.Errorf("%s is not a folder: --bin and --baseline-bin take the folder that holds opt and llc", bin)
		}
	}
	return nil
}
