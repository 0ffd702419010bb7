package observe

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// Capture is what a compiler was working on. Any part may be missing.
type Capture struct {
	// Tools has those that may do the same work, the likeliest first: opt, llc or mlir-opt.
	Tools []string
	// Given is the module as its pipeline was given it. Midway has it at moments of the pass itself.
	Given  []byte
	Midway [][]byte
	// Passes is the pipeline in the syntax of opt or mlir-opt. For a code generator, it is the optimizer's.
	Passes  string
	Machine Machine
	// Library is the file that holds LLVM, and Version is its release, such as "19.1.7".
	Library, Version string
}

// Programs returns the forms of the module, the likeliest to fail again first.
func (c Capture) Programs() [][]byte {
	if c.Given == nil {
		return c.Midway
	}
	return append([][]byte{c.Given}, c.Midway...)
}

const (
	// printCPU and longestModule are enough for the module of a large link, with its debug information.
	printCPU      = time.Minute
	longestModule = 1 << 30
)

// capture adds what a thread is working on to a sighting. It takes what it can get.
func (h *host) capture(e *examiner, thread int, seen *Sighting) {
	c := &seen.Capture
	c.Tools = map[work][]string{
		unnamedCode: {toolcmd.Opt, toolcmd.Llc}, optimizing: {toolcmd.Opt}, legacyPasses: {toolcmd.Llc, toolcmd.Opt}, generatingCode: {toolcmd.Llc}, mlirPasses: {toolcmd.MLIROpt},
	}[e.place.work]
	e.leaveLibraries()
	c.Library, c.Version = release(e.t.Space)
	if seen.Running == nil {
		seen.Running, _ = e.running()
	}
	if e.place.work == outsidePasses {
		return
	}
	c.Passes = h.passes
	p := h.pipelineOf(thread, e.place)
	if p != nil {
		c.Passes = cmp.Or(p.passes, h.passes)
		h.printGiven(p, c)
	}
	if e.place.work != mlirPasses {
		c.Machine = e.machine()
		function := e.largestFunction()
		if seen.Function == "" && function != 0 && !e.place.wholeModule {
			seen.Function = e.nameOf(function)
		}
	}
	// Each form may cost a run of a tool, and one is enough as a second chance.
	const mostForms = 3
	forms := mostForms
	if c.Given != nil || e.place.work == generatingCode {
		forms = 1
	}
	c.Midway = e.midway(forms)
	programs := c.Programs()
	if seen.Size == 0 && len(programs) > 0 {
		seen.Size = bytes.Count(programs[0], []byte("\n"))
	}
}

// printGiven prints the module in the copy that was made as its pipeline started.
func (h *host) printGiven(p *pipeline, c *Capture) {
	if p.given != nil {
		_ = h.examine(p.given, 0, true, func(e *examiner) error {
			if p.isMLIR {
				p.text = e.printOperation(p.module)
				p.passes, _ = e.object(mangled.PipelinePrint, p.manager, 0)
			} else {
				p.text = e.printModule(p.module)
			}
			return nil
		})
		h.discard(p.given)
		p.given = nil
	}
	c.Given, c.Passes = p.text, cmp.Or(p.passes, c.Passes)
}

// leaveLibraries runs the copy on until it is in LLVM's own code. In malloc, it could not call anything that allocates.
func (e *examiner) leaveLibraries() {
	const tries, moment = 50, 20 * time.Microsecond
	for try := 0; try < tries && !e.frozen; try++ {
		m, known := e.t.ModuleAt(e.t.Registers.RIP)
		if known && (holdsLLVM(m) || strings.Contains(m.Path, "LLVM") || strings.Contains(m.Path, "MLIR")) {
			return
		}
		_, err := e.t.Next(e.t.CPU() + moment)
		if err != nil {
			return
		}
	}
}

// midway prints the module at different moments, and prefers those at which it is whole.
func (e *examiner) midway(forms int) (texts [][]byte) {
	// A loop has gone round several times after mostMoments. A large module takes the time first.
	const mostMoments, longest = 30, 2 * time.Second
	var module uint64
	if e.place.work != mlirPasses {
		module = e.module()
	}
	deadline := e.t.CPU() + longest
	for moment := 1; len(texts) < forms; moment++ {
		subject, err := e.nextMoment()
		if err != nil {
			break
		}
		last := e.frozen || e.place.work == generatingCode || moment == mostMoments || e.t.CPU() > deadline
		var text []byte
		if e.place.work == mlirPasses {
			text = e.printAround(subject)
		} else {
			if module == 0 && subject != 0 {
				module, _ = e.call(mangled.InstructionModule, subject) // it stays 0 for an instruction in no function
			}
			if module != 0 && (last && len(texts) == 0 || e.verifies(module)) {
				text = e.printModule(module)
			}
		}
		if text != nil && !slices.ContainsFunc(texts, func(known []byte) bool { return bytes.Equal(known, text) }) {
			texts = append(texts, text)
		}
		if last {
			break
		}
	}
	return texts
}

// nextMoment runs the copy to the next visit of an instruction, which mostly lies between two rewrites, and returns that
// instruction. If the pass makes no visit, it returns 0 a little later.
func (e *examiner) nextMoment() (subject uint64, err error) {
	if e.frozen || e.place.work == generatingCode {
		return 0, nil
	}
	var visits []uint64
	for address, p := range findProbes(e.t.Space) {
		if p.action == visit && (p.level == mlirOps) == (e.place.work == mlirPasses) && p.level != machineIR {
			visits = append(visits, address)
			err = cmp.Or(err, e.t.Break(address))
		}
	}
	reached, failed := e.t.Next(e.t.CPU() + shortestLook)
	for _, address := range visits {
		err = cmp.Or(err, e.t.Clear(address))
	}
	if reached == 0 {
		e.leaveLibraries()
		return 0, cmp.Or(failed, err)
	}
	return e.t.Arg(0), err
}

// verifies answers yes if the host has no verifier to ask.
func (e *examiner) verifies(module uint64) bool {
	const returnStatus = 2
	if e.t.Address(mangled.VerifyModule) == 0 {
		return true
	}
	broken, err := e.t.Call(printCPU, e.t.Address(mangled.VerifyModule), module, returnStatus, 0)
	return err == nil && uint32(broken) == 0
}

// printModule returns nil if the module cannot be printed.
func (e *examiner) printModule(module uint64) []byte {
	var text string
	var err error
	function := e.t.Address(mangled.PrintModule)
	if function != 0 {
		var address uint64
		address, err = e.t.Call(printCPU, function, module)
		if err == nil {
			text, err = e.t.CString(address, longestModule)
		}
	} else {
		text, err = e.forModules().object(mangled.ModulePrint, module, 0, 0, 0)
	}
	if err != nil || len(text) == longestModule {
		return nil
	}
	return []byte(text)
}

// printAround prints the outermost operation around one.
func (e *examiner) printAround(op uint64) []byte {
	if op == 0 {
		return nil
	}
	around, err := e.enclosing(op)
	if err != nil {
		return nil
	}
	return e.printOperation(around[len(around)-1])
}

func (e *examiner) printOperation(op uint64) []byte {
	text, err := e.forModules().mlirOperation(op)
	if err != nil {
		return nil
	}
	return []byte(text + "\n")
}
