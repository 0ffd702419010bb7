package machine

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// testedPrefix begins each symbol that the code under test or its thunks define, so that none takes the place of
// one of the runtime or the libraries.
const testedPrefix = "tested."

// plainSection matches the sections that are only code or data to the linker and to libc.
var plainSection = regexp.MustCompile(`^\.([ls]?(text|rodata|data|bss)|tdata|tbss|eh_frame|gcc_except_table)(\.|$)`)

var errNotELF = errors.New("the compiler did not write a 64-bit little-endian ELF object")

// object is a relocatable object, made safe to link.
type object struct {
	content []byte
	// defined and undefined hold the global symbols, by the names that they had.
	defined   map[string]bool
	undefined []string
}

// isolate rewrites an object so that nothing in it runs unless the harness calls it, and nothing in it directs the
// linker. Sections of any special meaning, such as constructors and dependent libraries, become plain ones. Its own
// symbols and the provided ones get testedPrefix.
func isolate(content []byte, provided map[string]bool) (object, error) {
	file, err := elf.NewFile(bytes.NewReader(content))
	if err != nil || file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB || file.Type != elf.ET_REL {
		return object{}, errNotELF
	}
	e := &editor{file: file, content: bytes.Clone(content), tables: map[uint32][]byte{}}
	header := read[elf.Header64](e, 0)
	e.headers, e.sectionNames = header.Shoff, uint32(header.Shstrndx)
	if elf.SectionIndex(header.Shstrndx) == elf.SHN_XINDEX {
		e.sectionNames = read[elf.Section64](e, e.headers).Link
	}
	o := object{defined: map[string]bool{}}
	if err := e.renameSymbols(&o, provided); err != nil {
		return object{}, err
	}
	for i, section := range file.Sections {
		if name, typ := plainForm(section); name != section.Name || typ != section.Type {
			e.editSection(uint32(i), func(s *elf.Section64) { s.Name, s.Type = e.addString(e.sectionNames, name), uint32(typ) })
		}
	}
	for i := range uint32(len(file.Sections)) {
		if table, grown := e.tables[i]; grown {
			e.editSection(i, func(s *elf.Section64) { s.Off, s.Size = uint64(len(e.content)), uint64(len(table)) })
			e.content = append(e.content, table...)
		}
	}
	if e.err != nil {
		return object{}, errNotELF
	}
	o.content = e.content
	return o, nil
}

// plainForm returns the name and the type under which a section is linked.
func plainForm(s *elf.Section) (string, elf.SectionType) {
	structural := []elf.SectionType{elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_SYMTAB_SHNDX, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_GROUP}
	typ := elf.SHT_PROGBITS
	if s.Type == elf.SHT_NOBITS {
		typ = s.Type
	}
	switch loaded := s.Flags&elf.SHF_ALLOC != 0; {
	case !loaded && (slices.Contains(structural, s.Type) || s.Type == elf.SHT_RISCV_ATTRIBUTES):
		return s.Name, s.Type
	case !loaded && (s.Name == ".note.GNU-stack" || strings.HasPrefix(s.Name, ".debug_")), loaded && plainSection.MatchString(s.Name):
		return s.Name, typ
	case !loaded:
		return ".debug_unused", typ
	case s.Flags&elf.SHF_TLS != 0:
		return ".tdata", typ
	case s.Flags&elf.SHF_EXECINSTR != 0:
		return ".text", typ
	}
	return ".data", typ
}

// editor changes an object in place. A string table that grows moves to the end.
type editor struct {
	file    *elf.File
	content []byte
	// headers is the offset of the section headers, and sectionNames the index of their string table.
	headers      uint64
	sectionNames uint32
	tables       map[uint32][]byte
	err          error
}

func (e *editor) renameSymbols(o *object, provided map[string]bool) error {
	symbols, err := e.file.Symbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		return nil
	} else if err != nil {
		return errNotELF
	}
	table := e.file.SectionByType(elf.SHT_SYMTAB)
	for i, s := range symbols {
		local := elf.ST_BIND(s.Info) == elf.STB_LOCAL
		switch {
		case elf.ST_TYPE(s.Info) == elf.STT_GNU_IFUNC:
			return fmt.Errorf("@%s is an ifunc, whose resolver would run at the start", s.Name)
		case local && !slices.Contains([]elf.SymType{elf.STT_FUNC, elf.STT_OBJECT}, elf.ST_TYPE(s.Info)):
			continue
		case s.Section == elf.SHN_UNDEF && !provided[s.Name]:
			o.undefined = append(o.undefined, s.Name)
			continue
		case s.Section != elf.SHN_UNDEF && integerHelper.MatchString(s.Name):
			return fmt.Errorf("it defines @%s, which the code generator calls for its own ends", s.Name)
		case s.Section != elf.SHN_UNDEF && !local:
			o.defined[s.Name] = true
		}
		// Symbols leaves out the null symbol. The name is the first field of each.
		write(e, table.Offset+uint64(i+1)*elf.Sym64Size, e.addString(table.Link, testedPrefix+s.Name))
	}
	return nil
}

func (e *editor) addString(section uint32, s string) (offset uint32) {
	table, grown := e.tables[section]
	if !grown && int(section) < len(e.file.Sections) {
		var err error
		table, err = e.file.Sections[section].Data()
		e.err = errors.Join(e.err, err)
	}
	e.tables[section] = append(append(table, s...), 0)
	return uint32(len(table))
}

func (e *editor) editSection(index uint32, edit func(*elf.Section64)) {
	at := e.headers + uint64(index)*uint64(binary.Size(elf.Section64{}))
	section := read[elf.Section64](e, at)
	edit(&section)
	write(e, at, section)
}

func (e *editor) from(offset uint64) []byte { return e.content[min(offset, uint64(len(e.content))):] }

func read[T elf.Header64 | elf.Section64](e *editor, offset uint64) (value T) {
	_, err := binary.Decode(e.from(offset), binary.LittleEndian, &value)
	e.err = errors.Join(e.err, err)
	return value
}

func write[T uint32 | elf.Section64](e *editor, offset uint64, value T) {
	_, err := binary.Encode(e.from(offset), binary.LittleEndian, value)
	e.err = errors.Join(e.err, err)
}
