package ptrace

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// A mapping is a range of the memory of a process.
type mapping struct {
	start, end                   uint64
	writable, executable, shared bool
	// path is empty unless the range is a part of a file, which starts at offset.
	path   string
	offset uint64
}

func (s *Space) mappings() ([]mapping, error) {
	text, err := os.ReadFile(s.procFile("maps"))
	return parseMappings(string(text)), err
}

// parseMappings reads lines of the form START-END rwxp OFFSET DEVICE INODE PATH.
func parseMappings(text string) (mappings []mapping) {
	for line := range strings.Lines(text) {
		fields := strings.SplitN(line, " ", 4)
		start, end, _ := strings.Cut(fields[0], "-")
		access := fields[1]
		m := mapping{
			start: hex(start), end: hex(end), offset: hex(fields[2]),
			writable: access[1] == 'w', executable: access[2] == 'x', shared: access[3] == 's',
		}
		blank := strings.Index(line, " /")
		if blank >= 0 {
			m.path = strings.TrimSuffix(line[blank+1:], "\n")
		}
		mappings = append(mappings, m)
	}
	return mappings
}

func hex(digits string) uint64 {
	n, _ := strconv.ParseUint(digits, 16, 64) // the kernel wrote them
	return n
}

func (s *Space) codeMappings() ([]mapping, error) {
	mappings, err := s.mappings()
	return slices.DeleteFunc(mappings, func(m mapping) bool { return !m.executable || m.path == "" }), err
}

// SharedMemory returns the start and the size of each range that the process can write and others can see.
func (s *Space) SharedMemory() (ranges [][2]uint64, err error) {
	mappings, err := s.mappings()
	for _, m := range mappings {
		if m.writable && m.shared {
			ranges = append(ranges, [2]uint64{m.start, m.end - m.start})
		}
	}
	return ranges, err
}
