package observe

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/testenv"
)

// TestLayoutAgreesWithTheHeaders has the C++ compiler check layout.go against the oldest and the newest LLVM, configured
// as a build with assertions is. The other tests run on builds without them.
func TestLayoutAgreesWithTheHeaders(t *testing.T) {
	testenv.Need(t, "g++", "llvm-config-14", "llvm-config-22")
	source := "#include \"llvm/CodeGen/SelectionDAG.h\"\n#include \"llvm/Support/PrettyStackTrace.h\"\nusing namespace llvm;\n"
	for expression, want := range map[string]int{
		"offsetof(SDNode, NodeType) ==": opcodeField, "sizeof(LargestSDNode) <=": nodeSize,
		"offsetof(SDValue, ResNo) ==": resultField, "offsetof(SDUse, User) ==": userField,
		"offsetof(SDUse, Next) ==": nextUseField, "sizeof(SDUse) ==": operandSize,
		"sizeof(ilist_node<SDNode>) ==": linkSize, "alignof(ilist_node<SDNode>) - 1 ==": linkFlags,
		"offsetof(SelectionDAG, AllNodes) + 16 <=": dagStart, "sizeof(raw_svector_ostream) <=": streamSize,
		"sizeof(SmallVectorImpl<char>) ==": vectorSize, "offsetof(SmallVectorImpl<char>, Size) ==": lengthField,
		"offsetof(SmallVectorImpl<char>, Capacity) ==": capacityField, "offsetof(PrettyStackTraceEntry, NextEntry) ==": outerEntryField,
	} {
		source += fmt.Sprintf("static_assert(%s %d);\n", expression, want)
	}
	source += "static_assert(offsetof(SelectionDAG, EntryNode) < offsetof(SelectionDAG, AllNodes));\n"
	for version, node := range map[string]nodeLayout{"14": nodeLayouts()[1], "22": nodeLayouts()[0]} {
		source := source + fmt.Sprintf("static_assert(offsetof(SDNode, OperandList) == %d && offsetof(SDNode, ValueList) == %d &&\n"+
			"offsetof(SDNode, UseList) == %d && offsetof(SDNode, NumOperands) == %d);\n", node.operands, node.types, node.uses, node.count)
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			folder, err := exec.Command("llvm-config-"+version, "--includedir").Output()
			include := strings.TrimSpace(string(folder))
			_, missing := os.Stat(filepath.Join(include, "llvm/CodeGen"))
			if (err != nil || missing != nil) && !testenv.Required() {
				t.Skipf("llvm-%s-dev is not installed", version)
			}
			// The guard keeps out the header in which the installed build has turned the checks off.
			compile := exec.Command("g++", "-std=c++17", "-w", "-fsyntax-only", "-fno-access-control", "-I"+include,
				"-DLLVM_ABI_BREAKING_CHECKS_H", "-DLLVM_ENABLE_ABI_BREAKING_CHECKS=1", "-DLLVM_ENABLE_REVERSE_ITERATION=0", "-x", "c++", "-")
			compile.Stdin = strings.NewReader(source + "static_assert(ilist_detail::extract_sentinel_tracking<>::value);\n")
			output, err := compile.CombinedOutput()
			if err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
}

// fakeMemory starts at address 0.
type fakeMemory []byte

func (m fakeMemory) Read(p []byte, address uint64) error {
	if address+uint64(len(p)) > uint64(len(m)) {
		return errors.New("no access")
	}
	copy(p, m[address:])
	return nil
}

func (m fakeMemory) Write(address uint64, p []byte) error {
	copy(m[address:], p)
	return nil
}

func (m fakeMemory) link(address, previous, next uint64) {
	binary.LittleEndian.PutUint64(m[address:], previous)
	binary.LittleEndian.PutUint64(m[address+nextField:], next)
}

// The places of a DAG, its entry node, its list's sentinel and three more nodes.
const fakeDAG, entryNode, sentinelNode, nodeA, nodeB, nodeC = 1024, 1088, 1200, 4096, 4224, 4352

func newFakeDAG(mark uint64, nodes ...uint64) fakeMemory {
	m := make(fakeMemory, 8192)
	ring := append([]uint64{nodes[len(nodes)-1] | mark, sentinelNode, entryNode}, append(nodes, sentinelNode)...)
	for i := 1; i < len(ring)-1; i++ {
		m.link(ring[i], ring[i-1], ring[i+1])
	}
	return m
}

func TestReverseNodes(t *testing.T) {
	for name, mark := range map[string]uint64{"release": 0, "with assertions": 4} {
		m := newFakeDAG(mark, nodeA, nodeB, nodeC)
		err := reverseNodes(m, fakeDAG)
		if err != nil || !slices.Equal(m, newFakeDAG(mark, nodeC, nodeB, nodeA)) {
			t.Errorf("%s: the list was not reversed: %v", name, err)
		}
	}
}

func TestDamagedListIsRefusedAndLeftAlone(t *testing.T) {
	for name, next := range map[string]uint64{"a loop": nodeA, "a link to itself": nodeC, "null": 0, "a wild pointer": 1 << 40} {
		m := newFakeDAG(0, nodeA, nodeB, nodeC)
		m.link(nodeC, nodeB, next)
		before := slices.Clone(m)
		err := reverseNodes(m, fakeDAG)
		if !errors.Is(err, errLayout) || !slices.Equal(m, before) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestStringsOfAnObject(t *testing.T) {
	const object, heap, long = 64, 4096, "+avx,+avx2,+bmi,+sse4.2"
	m := make(fakeMemory, 8192)
	m.link(object, 1<<40, 7) // another member
	m.link(object+16, object+32, 6)
	copy(m[object+32:], "x86_64")
	m.link(object+48, object+64, 0)
	m.link(object+80, heap, uint64(len(long)))
	m.link(object+96, 30, 0)
	copy(m[heap:], long)
	got := stringsIn(newPagedReader(m), object, 256)
	if !slices.Equal(got, []string{"x86_64", "", long}) {
		t.Errorf("got %q", got)
	}
}
