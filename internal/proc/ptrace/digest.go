package ptrace

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Digest hashes all that decides what a stopped process does next: its registers and its writable memory.
// It fails if the process has other threads, or more of that memory than most bytes.
func (t *Tracee) Digest(most uint64) (digest uint64, ok bool) {
	mappings, err := t.mappings()
	var vectors vectorRegisters
	if err != nil || len(t.threads) > 1 || getVectors(t.stopped, &vectors) != nil {
		return 0, false
	}
	hash, buffer := xxhash.New(), make([]byte, 256<<10)
	_ = binary.Write(hash, binary.LittleEndian, t.Registers) // a hash takes whatever is written
	_, _ = hash.Write(vectors[:])
	for _, m := range mappings {
		if !m.writable {
			continue
		}
		if m.end-m.start > most {
			return 0, false
		}
		most -= m.end - m.start
		for start := m.start; start < m.end; start += uint64(len(buffer)) {
			piece := buffer[:min(uint64(len(buffer)), m.end-start)]
			if t.Read(piece, start) != nil {
				return 0, false
			}
			_, _ = hash.Write(piece)
		}
	}
	return hash.Sum64(), true
}
