package interp

import (
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// doubt makes every run that gets here record a doubt.
func (t *translator) doubt(op *ir.Op, reason string) {
	if reason != "" {
		t.emit(instr{kind: doDoubt, op: op, detail: t.detail(detail{reason: reason})})
	}
}

// doubtUnlisted casts doubt on an operation whose metadata or bundles are not understood.
func (t *translator) doubtUnlisted(op *ir.Op) {
	if t.program.module.MLIR {
		return // its attachments are attributes of MLIR, which flattening has dealt with
	}
	t.doubt(op, unlisted(op.Meta))
	if op.Call != nil && op.Callee() != "llvm.assume" {
		for _, bundle := range op.Call.Bundles {
			_, listed := bundles[bundle.Tag]
			if !listed {
				t.doubt(op, "the operand bundle "+bundle.Tag)
			}
		}
	}
}

// metadataPromise reads what metadata says of a result. It returns nil if that is nothing.
func (p *Program) metadataPromise(meta ir.Attachments) *promise {
	var result *promise
	for _, a := range meta {
		if metadataKinds[a.Kind] == saysValue {
			if result == nil {
				result = p.loader.pools.promises.put(promise{})
			}
			attributes[a.Kind].value(result, strings.Join(p.module.operands(a.Node), ", "), p)
		}
	}
	return result
}

// nodeSaying returns the metadata of an operation that has a role. Such metadata only gives a program more
// behaviours, so an output is run without it.
func (t *translator) nodeSaying(op *ir.Op, role metadataRole) (node string, ok bool) {
	for _, a := range op.Meta {
		if t.program.side == Source && metadataKinds[a.Kind] == role {
			return a.Node, true
		}
	}
	return "", false
}

// readLoop takes in the properties of the loop that a branch closes.
func (t *translator) readLoop(branch *ir.Op) (unlisted string) {
	loop, ok := t.nodeSaying(branch, saysLoop)
	if !ok {
		return ""
	}
	for _, property := range t.program.module.operands(loop) {
		words := t.program.module.operands(property)
		if len(words) == 0 || !strings.HasPrefix(words[0], `!"`) {
			continue // the loop itself, or a source location
		}
		name := strings.Trim(words[0], `!"`)
		family, _, _ := strings.Cut(strings.TrimPrefix(name, "llvm.loop."), ".")
		reorders, listed := loopProperties[family]
		if !listed && name != "llvm.licm.disable" {
			unlisted = "the loop property " + name
		}
		last := words[len(words)-1]
		if reorders && last != "i1 false" && last != "i32 1" {
			t.floatFlags |= ir.Reassoc
		}
	}
	return unlisted
}

func (t *translator) tagsOf(op *ir.Op) accessTags {
	if t.program.side != Source || len(op.Meta) == 0 {
		return accessTags{}
	}
	var tags tagSet
	module := t.program.module
	for _, a := range op.Meta {
		switch metadataKinds[a.Kind] {
		case saysType:
			tag := module.typeTag(a.Node)
			tags.path, tags.exact = tag.path, tag.exact
			if tag.immutable {
				t.doubt(op, "a !tbaa tag for constant memory")
			}
		case saysFields:
			tags.fields = module.fieldTags(a.Node)
		case saysScope:
			tags.scopes, t.loader.Facts.Aliasing = [][]aliasScope{module.scopes(a.Node)}, true
		case saysOtherScope:
			tags.excluded, t.loader.Facts.Aliasing = [][]aliasScope{module.scopes(a.Node)}, true
		case saysInvariant:
			tags.invariant, t.loader.Facts.Aliasing = true, true
		case saysParallel:
			tags.parallel, t.loader.Facts.Aliasing = true, true
		}
	}
	if tags.path == "" && len(tags.fields)+len(tags.scopes)+len(tags.excluded) == 0 && !tags.invariant && !tags.parallel {
		return accessTags{}
	}
	// A tag on a call speaks for all that the callee does.
	t.loader.Facts.Aliasing = t.loader.Facts.Aliasing || tags.path != "" && op.Call != nil && !strings.HasPrefix(op.Callee(), "llvm.")
	return accessTags{t.loader.pools.tags.put(tags)}
}
