package machine

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// These begin each symbol that the code under test or the harness defines, so that none takes the place of another's.
const testedPrefix, harnessPrefix = "tested.", "harness."

// plainSection matches the sections that are only code or data to the linker and to libc.
var plainSection = regexp.MustCompile(`^\.([ls]?(text|rodata|data|bss)|tdata|tbss|eh_frame|gcc_except_table)(\.|$)`)

// machineSection matches the sections that tell the linker or the emulator about the processor and the ABI.
var machineSection = regexp.MustCompile(`^\.(toc|reginfo|MIPS\.(abiflags|options)|(ARM|riscv)\.attributes|ARM\.exidx.*)$`)

var errNotELF = errors.New("the compiler did not write an ELF object for the machine of its triple")

// object is a relocatable object, made safe to link.
type object struct {
	content []byte
	// defined and undefined hold the global symbols, by the names that they had.
	defined   map[string]bool
	undefined []string
}

// readObject parses an object, and checks that it has the machine's size of word and its byte order.
func (a *architecture) readObject(content []byte) (*elf.File, error) {
	file, err := elf.NewFile(bytes.NewReader(content))
	if err != nil || file.Type != elf.ET_REL || (file.Class == elf.ELFCLASS64) != (a.wordBytes == 8) || (file.Data == elf.ELFDATA2MSB) != a.bigEndian {
		return nil, errNotELF
	}
	return file, nil
}

// undefinedIn lists the symbols that an object needs.
func (a *architecture) undefinedIn(content []byte) (names []string, err error) {
	file, err := a.readObject(content)
	if err != nil {
		return nil, err
	}
	symbols, _ := file.Symbols() // an object without symbols needs none
	for _, s := range symbols {
		if s.Section == elf.SHN_UNDEF && s.Name != "" {
			names = append(names, s.Name)
		}
	}
	return names, nil
}

// isolate rewrites an object so that nothing in it runs unless the harness calls it, and nothing in it directs the
// linker. Sections of any special meaning, such as constructors and dependent libraries, become plain ones. Its own
// symbols get a prefix, and those that the harness provides get harnessPrefix.
func (a *architecture) isolate(content []byte, prefix string, provided map[string]bool) (object, error) {
	file, err := a.readObject(content)
	if err != nil {
		return object{}, err
	}
	e := newEditor(a, file, content)
	o := object{defined: map[string]bool{}}
	err = e.renameSymbols(&o, prefix, provided)
	if err != nil {
		return object{}, err
	}
	for i, section := range file.Sections {
		name, typ := plainForm(section)
		if name != section.Name || typ != section.Type {
			// The name and the type are the first fields.
			e.put(e.header(i), a.order().AppendUint32(a.order().AppendUint32(nil, e.addString(e.sectionNames, name)), uint32(typ)))
		}
	}
	for i := range file.Sections {
		table, grown := e.tables[uint32(i)]
		if grown {
			// The offset and the size come after those, the flags and the address.
			e.put(e.header(i)+uint64(8+2*a.wordBytes), a.appendWords(nil, uint64(len(e.content)), uint64(len(table))))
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
	structural := []elf.SectionType{elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_SYMTAB_SHNDX, elf.SHT_STRTAB, elf.SHT_REL, elf.SHT_RELA, elf.SHT_GROUP}
	typ := elf.SHT_PROGBITS
	if s.Type == elf.SHT_NOBITS {
		typ = s.Type
	}
	switch loaded := s.Flags&elf.SHF_ALLOC != 0; {
	case !loaded && slices.Contains(structural, s.Type), machineSection.MatchString(s.Name) && (s.Type == typ || s.Type >= elf.SHT_LOPROC):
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
	machine *architecture
	file    *elf.File
	content []byte
	// headers is the offset of the section headers, headerSize the size of each, and sectionNames the index of their
	// string table.
	headers, headerSize uint64
	sectionNames        uint32
	tables              map[uint32][]byte
	err                 error
}

func newEditor(a *architecture, file *elf.File, content []byte) *editor {
	// In the file's header three words follow 24 bytes, and the last of them is the offset of the section headers.
	words := content[24:]
	rest := words[3*a.wordBytes:]
	e := &editor{
		machine: a, file: file, content: bytes.Clone(content), tables: map[uint32][]byte{},
		headers: a.word(words, 2), headerSize: uint64(a.order().Uint16(rest[10:])), sectionNames: uint32(a.order().Uint16(rest[14:])),
	}
	if elf.SectionIndex(e.sectionNames) == elf.SHN_XINDEX {
		e.sectionNames = file.Sections[0].Link
	}
	return e
}

func (e *editor) renameSymbols(o *object, prefix string, provided map[string]bool) error {
	symbols, err := e.file.Symbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		return nil
	} else if err != nil {
		return errNotELF
	}
	table := e.file.SectionByType(elf.SHT_SYMTAB)
	for i, s := range symbols {
		local, name := elf.ST_BIND(s.Info) == elf.STB_LOCAL, prefix+s.Name
		switch {
		case elf.ST_TYPE(s.Info) == elf.STT_GNU_IFUNC:
			return fmt.Errorf("@%s is an ifunc, whose resolver would run at the start", s.Name)
		case local && !slices.Contains([]elf.SymType{elf.STT_FUNC, elf.STT_OBJECT}, elf.ST_TYPE(s.Info)):
			continue
		case s.Section == elf.SHN_UNDEF && !provided[s.Name]:
			o.undefined = append(o.undefined, s.Name)
			continue
		case s.Section == elf.SHN_UNDEF:
			name = harnessPrefix + s.Name
		case prefix == testedPrefix && helper(s.Name) != "":
			return fmt.Errorf("it defines @%s, which the code generator calls for its own ends", s.Name)
		case !local:
			o.defined[s.Name] = true
		}
		// Symbols leaves out the null symbol. The name is the first field of each.
		e.put(table.Offset+uint64(i+1)*table.Entsize, e.machine.order().AppendUint32(nil, e.addString(table.Link, name)))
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

func (e *editor) header(section int) uint64 { return e.headers + uint64(section)*e.headerSize }

func (e *editor) put(offset uint64, value []byte) {
	if copy(e.content[min(offset, uint64(len(e.content))):], value) < len(value) {
		e.err = errNotELF
	}
}
