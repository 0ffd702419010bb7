package interp

import (
	"bytes"
	"strings"
)

// Most functions of the C library are never folded or rewritten: LLVM only gives them attributes. Such a function is
// played like any unknown one, within all that LLVM may say of it. It keeps no pointer, returns, and touches no memory
// but that of its arguments.

// systemFunction describes one of them.
type systemFunction struct {
	// writes is the set of parameters through which it writes, and does not read.
	writes uint8
	// pure says that it only reads.
	pure bool
	// text counts from one the parameter that makes a call foldable if it is a constant string.
	text int
	// formats says that this parameter is a format, so that only the simplest ones do.
	formats bool
}

const fromSecond, fromThird = 0xfe, 0xfc

var systemFunctions = func() map[string]systemFunction {
	table := map[string]systemFunction{}
	for names, f := range map[string]systemFunction{
		`access chmod chown clearerr closedir execl execle execlp execv execvP execve execvp execvpe fclose fdopen feof fflush fgetc
		fileno flockfile fopen fseek fseeko fsetpos ftell ftello ftrylockfile funlockfile getc getchar getpwnam lchown mkdir open
		opendir pclose perror popen putc pwrite remove rename rewind rmdir setitimer system tmpfile ungetc unlink unsetenv
		utime utimes vfprintf vprintf write`: {},

		"fgets fread getlogin_r gets gettimeofday times uname":                    {writes: 1},
		"fgetpos fstat fstatvfs getitimer lstat pread read readlink stat statvfs": {writes: 2},
		"scanf":         {writes: fromSecond},
		"fscanf sscanf": {writes: fromThird},

		"atof ferror getenv strcasecmp strcoll strncasecmp": {pure: true},
		"atoi atol atoll": {pure: true, text: 1},
		"strtod strtof strtold strtol strtoll strtoul strtoull": {writes: 2, text: 1},

		"printf":   {text: 1, formats: true},
		"fprintf":  {text: 2, formats: true},
		"sprintf":  {writes: 1, text: 2, formats: true},
		"snprintf": {writes: 1, text: 3, formats: true},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name], table[name+"64"], table[name+"_unlocked"], table["__isoc99_"+name] = f, f, f, f
		}
	}
	return table
}()

// asSystemFunction narrows the contract of a library function to that of an unknown one, unless this call may be folded.
func (m *Machine) asSystemFunction(call *outsideCall, args []Cell) (c contract, ok bool) {
	f, listed := systemFunctions[call.Callee]
	if !listed || f.text > len(call.Shapes) || len(args) != len(call.Shapes) || f.text > 0 && m.isFoldable(f, args) {
		return c, false
	}
	c = *call.contract
	c.library, c.system = notLibrary, true
	c.barred |= onOther | writing*effects(bit(f.pure))
	c.willReturn, c.noFree, c.defined, c.fresh = true, true, true, !f.pure
	for i := range c.limits {
		c.limits[i] |= noCapture | noReturning | [...]limits{noWrite, noRead}[f.writes>>i&1]
	}
	for i := 0; i < len(args) && m.source; i++ {
		m.require(args[i], undefinedArgument)
	}
	if f.formats && f.writes != 0 && m.source && (f.text == 2 || args[1].Bits != 0) {
		m.checkDereferenceable(args[0], 1, 0)
	}
	return c, true
}

func (m *Machine) isFoldable(f systemFunction, args []Cell) bool {
	p := args[f.text-1]
	if !m.isConstantString(p) {
		// LLVM takes a format to be dereferenceable.
		if f.formats && m.source {
			m.checkDereferenceable(p, 1, 0)
		}
		return m.Root(p.Object).Class() == Global && m.object(p.Object).constant
	}
	g := &m.program.globals[m.Root(p.Object).Index()]
	m.text = m.text[:0]
	for _, b := range g.content[p.Bits-g.address:] {
		if b.Bits == 0 {
			break
		}
		m.text = append(m.text, b.Bits)
	}
	format := bytes.TrimSuffix(m.text, []byte("\n"))
	return !f.formats || !bytes.Contains(format, []byte("%")) || len(format) == 1 ||
		len(format) == 2 && strings.ContainsRune("sc%", rune(format[1]))
}
