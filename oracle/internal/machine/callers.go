package machine

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
)

// callersOf returns the functions of an object whose own code names one of the given symbols.
func callersOf(object []byte, callees []string) map[string]bool {
	callers := map[string]bool{}
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil || len(callees) == 0 {
		return callers
	}
	symbols, _ := file.Symbols() // an object without symbols calls nothing
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA {
			continue
		}
		relocations := make([]elf.Rela64, section.Size/uint64(binary.Size(elf.Rela64{})))
		if binary.Read(section.Open(), file.ByteOrder, relocations) != nil {
			continue
		}
		for _, r := range relocations {
			// Symbols leaves out the null symbol, which is number 0.
			if i := int(elf.R_SYM64(r.Info)) - 1; i < 0 || i >= len(symbols) || !slices.Contains(callees, symbols[i].Name) {
				continue
			}
			for _, s := range symbols {
				if elf.ST_TYPE(s.Info) == elf.STT_FUNC && uint32(s.Section) == section.Info && r.Off-s.Value < s.Size {
					callers[s.Name] = true
				}
			}
		}
	}
	return callers
}
