package elfimage

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFileForAnotherProcessorIsNotKeptOpen(t *testing.T) {
	header := elf.Header64{Machine: uint16(elf.EM_AARCH64), Version: uint32(elf.EV_CURRENT)}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01") // 64 bits, little-endian, the current version
	content, _ := binary.Append(nil, binary.LittleEndian, header)
	path := filepath.Join(t.TempDir(), "foreign.so")
	err := os.WriteFile(path, content, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	_, err = new(Cache).Open(path)
	if err == nil || !strings.Contains(err.Error(), "not x86-64") {
		t.Fatalf("got %v", err)
	}
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		file, _ := os.Readlink(descriptor)
		if filepath.Base(file) == "foreign.so" {
			t.Errorf("it is still open as %s", descriptor)
		}
	}
}
