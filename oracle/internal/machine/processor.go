package machine

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// listedProgram shows how a processor computes with floats, passes them, selects, multiplies vectors, and loads one that is
// not aligned.
const listedProgram = `define double @f(double %x, double %y) {
  %sum = fadd double %x, %y
  ret double %sum
}
define i32 @g(i1 %c, i32 %x, i32 %y) {
  %chosen = select i1 %c, i32 %x, i32 %y
  ret i32 %chosen
}
define void @h(ptr %p) {
  %lanes = load <4 x i32>, ptr %p
  %squares = mul <4 x i32> %lanes, %lanes
  store <4 x i32> %squares, ptr %p
  ret void
}
define void @u(ptr %p, ptr %q) {
  %x = load <4 x i32>, ptr %p, align 1
  %y = load <4 x i32>, ptr %q, align 1
  %sum = add <4 x i32> %x, %y
  store <4 x i32> %sum, ptr %p, align 1
  ret void
}
`

// The limits of qemu on the size of vector registers, for every machine with scalable vectors.
const leastVectorBits, mostVScale = 128, 16

// processor is what a function runs on.
type processor struct {
	refine.Processor
	// cpu is the value of qemu's option -cpu, or is empty.
	cpu string
	// fitsLibraries says that the function calls the libraries as they expect.
	fitsLibraries bool
}

// processors remembers the processor for each set of attributes, among modules with the same flags.
type processors struct {
	runner *Runner
	flags  []string
	known  map[string]processor
}

func (ps *processors) get(f *ir.Func) (processor, error) {
	key := fmt.Sprint(only(f.Attrs.Fn, copiedFuncAttrs...))
	p, ok := ps.known[key]
	if ok {
		return p, nil
	}
	p, err := ps.runner.processorFor(ps.flags, f)
	if err == nil {
		ps.known[key] = p
	}
	return p, err
}

// processorFor derives a processor from the command, the flags of a module and the attributes of a function.
func (r *Runner) processorFor(flags []string, f *ir.Func) (processor, error) {
	attrs := f.Attrs.Fn
	p, a := processor{fitsLibraries: true}, &r.platform.architecture
	p.VScale = interp.UsualVScale
	if r.config.List == nil {
		return p, nil
	}
	program := listedProgram + spellFlags(flags)
	// The harness itself is compiled for the processor of the command.
	general, err := r.config.List(program, "", "")
	if err != nil {
		return p, err
	}
	own, err := r.config.List(program, stringAttr(attrs, `"target-cpu"`), stringAttr(attrs, `"target-features"`))
	if err != nil {
		return p, err
	}
	found := r.unfit.FindString(general + own)
	if found != "" {
		lastLine := found[strings.LastIndexByte(found, '\n')+1:]
		return p, fmt.Errorf("code with %q cannot be run here", strings.Join(strings.Fields(strings.Trim(lastLine, `_"`)), " "))
	}
	p.fitsLibraries = r.fits.MatchString(general) && r.fits.MatchString(own)
	if a.lapses != nil {
		p.Lapses = a.lapses(own)
	}
	if a.vscaleBits > 0 {
		p.VScale, err = a.vscale(general+own, r.config.LeastVectorBits, f)
	}
	if a.cpu != nil && r.platform.emulator != "" {
		p.cpu = a.cpu(needs{general + own, p.VScale * a.vscaleBits, r.version})
	}
	// Only an emulator can be told the size of its vectors.
	if r.platform.emulator == "" && a.vscaleBits > 0 {
		p.VScale = 0
		if attrs.Has("vscale_range") || r.config.LeastVectorBits > 0 || leastVectorLength.MatchString(own) {
			err = errors.New("it assumes a size of vector registers")
		}
	}
	return p, err
}

// vscale returns one that the command, the features and the attribute vscale_range allow.
func (a *architecture) vscale(listing string, leastBits int, f *ir.Func) (int, error) {
	least, most := max(leastBits, leastVectorBits)/a.vscaleBits, mostVScale
	for _, match := range leastVectorLength.FindAllStringSubmatch(listing, -1) {
		length, _ := strconv.Atoi(match[1]) // only digits were matched
		least = max(least, length/a.vscaleBits)
	}
	low, high := interp.VScaleRange(f)
	least, most = max(least, low), min(most, high)
	// qemu has only powers of two for some machines.
	least = 1 << bits.Len(uint(least-1))
	if least > most {
		return 0, errors.New("the emulator has no vector registers of the size that it assumes")
	}
	return min(max(least, interp.UsualVScale), most), nil
}

func stringAttr(attrs ir.Attrs, name string) string {
	value, _ := attrs.Get(name)
	return strings.Trim(value, `"`)
}

// matcher compiles a pattern of a row. An empty one matches nothing.
func matcher(pattern string) *regexp.Regexp {
	if pattern == "" {
		pattern = `[^\s\S]`
	}
	return regexp.MustCompile(pattern)
}
