package lit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// A diagnostic's line counts from the start of its part in older versions, which also say where that is.
var diagnostic = regexp.MustCompile(`(?m)^(?:within split at <stdin>:(\d+) offset |<stdin>):(\d+):(\d+): error: (?:unexpected error: )?(.*)`)

// Unread returns the parts that an MLIR tool does not read, given what it prints for their whole file with no passes.
// Each name maps to the error, as "3:7: message", or to "" if the test expects the error.
func (w Whole) Unread(stdout, stderr []byte) map[string]string {
	parts, markers := []Part{w.Part}, [][]int(nil)
	if Splits(w.Command) {
		parts, markers = AllParts(w.Command, w.Part), markersOf(w.Command, w.Text)
	}
	outputs := Outputs(stdout)
	if len(outputs) != len(parts) {
		return nil
	}
	unread := map[string]string{}
	for i, output := range outputs {
		if len(bytes.TrimSpace(output)) == 0 {
			unread[parts[i].Name] = ""
		}
	}
	markerLines, line, counted := make([]int, len(markers)), 1, 0
	for i, at := range markers {
		line += bytes.Count(w.Text[counted:at[0]], []byte("\n"))
		markerLines[i], counted = line, at[0]
	}
	for _, match := range diagnostic.FindAllStringSubmatch(string(stderr), -1) {
		start, _ := strconv.Atoi(match[1]) // 0 if there is none
		line, _ := strconv.Atoi(match[2])
		line += max(0, start-1)
		i, _ := slices.BinarySearch(markerLines, line)
		complaint, found := unread[parts[i].Name]
		if found && complaint == "" {
			unread[parts[i].Name] = fmt.Sprintf("%d:%s: %s", line, match[3], match[4])
		}
	}
	return unread
}
