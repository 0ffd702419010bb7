package kv

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// Pebble cuts the records of a log or a manifest into chunks that do not cross blocks. A chunk's header is a
// checksum (4 bytes), a length (2) and a type (1), and in a write-ahead log also the log's number (4), since those
// files are reused. Pebble's own reader does not say where or why it stopped.
const (
	blockSize      = 32 << 10
	manifestHeader = 7
	walHeader      = 11
	// The types are whole, first, middle and last, counted from these.
	manifestTypes = 1
	walTypes      = 5
)

// logFile is a write-ahead log, or with the number 0 a manifest.
type logFile struct {
	data   []byte
	number uint32
}

type chunk struct {
	payload      []byte
	startsRecord bool
	intact       bool
}

func (f logFile) layout() (header int, firstType byte) {
	if f.number == 0 {
		return manifestHeader, manifestTypes
	}
	return walHeader, walTypes
}

// chunkAt finds a chunk that belongs to this file and is there in its full length.
func (f logFile) chunkAt(offset int) (c chunk, found bool) {
	header, firstType := f.layout()
	rest := f.data[offset:min(len(f.data), offset-offset%blockSize+blockSize)]
	if len(rest) < header || rest[6]-firstType > 3 || f.number != 0 && binary.LittleEndian.Uint32(rest[7:]) != f.number {
		return c, false
	}
	end := header + int(binary.LittleEndian.Uint16(rest[4:]))
	if end > len(rest) {
		return c, false
	}
	const mask = 0xa282ead8
	sum := bits.RotateLeft32(crc32.Checksum(rest[6:end], crc32.MakeTable(crc32.Castagnoli)), -15) + mask
	return chunk{rest[header:end], rest[6]-firstType <= 1, sum == binary.LittleEndian.Uint32(rest)}, true
}

// records returns the first chunk of each record, and the offset at which the intact chunks end.
func (f logFile) records() (starts [][]byte, end int) {
	header, _ := f.layout()
	for {
		left := blockSize - end%blockSize
		if left < header {
			end = min(end+left, len(f.data))
		}
		c, _ := f.chunkAt(end)
		if !c.intact {
			return starts, end
		}
		end += header + len(c.payload)
		if c.startsRecord {
			starts = append(starts, c.payload)
		}
	}
}

// continuesAfter reports whether more was written than the chunks up to end and one that was cut short.
func (f logFile) continuesAfter(end int) bool {
	c, _ := f.chunkAt(end)
	if len(c.payload) > 0 {
		return true
	}
	// A log that was closed ends in an empty chunk with the next number.
	trailer := logFile{f.data, f.number + 1}
	for offset := end + 1; offset < len(f.data); offset++ {
		c, _ := f.chunkAt(offset)
		if c.intact {
			return true
		}
		c, found := trailer.chunkAt(offset)
		if f.number != 0 && found && len(c.payload) == 0 && binary.LittleEndian.Uint32(f.data[offset:]) == 0 {
			return true
		}
	}
	return false
}

// oldestLiveLog returns the number of the first log that is not yet in tables. Each record of a manifest is a
// list of tagged fields, in which only the comparer's name comes before that number.
func oldestLiveLog(edits [][]byte) (number uint64) {
	const comparerTag, logTag = 1, 2
	for _, edit := range edits {
		if len(edit) > 1 && edit[0] == comparerTag {
			edit = edit[min(len(edit), 2+int(edit[1])):]
		}
		if len(edit) > 1 && edit[0] == logTag {
			number, _ = binary.Uvarint(edit[1:])
		}
	}
	return number
}
