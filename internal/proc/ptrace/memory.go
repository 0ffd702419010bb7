package ptrace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

const pageSize = 4096

// Read fills p from the memory of the process.
func (t *Tracee) Read(p []byte, address uint64) error {
	if t.overdue.Load() {
		return ErrHeldTooLong
	}
	_, err := t.memory.ReadAt(p, int64(address))
	return memoryError(err, address)
}

// Write changes the memory of the process, even where that is read-only.
func (t *Tracee) Write(address uint64, p []byte) error {
	_, err := t.memory.WriteAt(p, int64(address))
	return memoryError(err, address)
}

func memoryError(err error, address uint64) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return ErrEnded
	}
	return fmt.Errorf("no access to the traced process at %#x", address)
}

// Word reads eight bytes.
func (t *Tracee) Word(address uint64) (uint64, error) {
	var word [8]byte
	err := t.Read(word[:], address)
	return binary.LittleEndian.Uint64(word[:]), err
}

// CString reads text up to a zero byte, or its first most bytes.
func (t *Tracee) CString(address uint64, most int) (string, error) {
	var text []byte
	for len(text) < most {
		page := make([]byte, pageSize-address%pageSize)
		err := t.Read(page, address)
		if err != nil {
			return "", err
		}
		before, _, ended := bytes.Cut(page, []byte{0})
		text, address = append(text, before...), address+uint64(len(page))
		if ended {
			break
		}
	}
	return string(text[:min(most, len(text))]), nil
}
