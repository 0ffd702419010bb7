package irfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

const (
	bitcodeMagic = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b"
)

// isBitcode accepts bitcode both bare and in its wrapper.
func isBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte(bitcodeMagic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// checkLength follows the lengths of the outermost blocks of bare bitcode, and reports one that ends beyond the data.
// LLVM's own words for that are "Invalid bitcode signature" or "can't skip to bit".
func checkLength(name string, data []byte) error {
	const word, enterBlock = 4, 1
	if !bytes.HasPrefix(data, []byte(bitcodeMagic)) {
		return nil
	}
	size, end := uint64(len(data)), uint64(word)
	// A block starts with a word whose two lowest bits say so, and then its length in words.
	for end+2*word <= size && data[end]&3 == enterBlock {
		end += 2*word + word*uint64(binary.LittleEndian.Uint32(data[end+word:]))
	}
	if end > size || end == word {
		return fmt.Errorf("%s is damaged bitcode: it is cut short after %d bytes", name, size)
	}
	return nil
}

// isRecodedBitcode reports whether text is what an editor or PowerShell's > makes of bitcode: the bytes of the magic
// number that are not ASCII have become other characters.
func isRecodedBitcode(text []byte) bool {
	return bytes.HasPrefix(text, []byte("BC")) && bytes.IndexByte(text, 0) >= 0
}
