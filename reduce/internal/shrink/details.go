package shrink

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// A detail is a flag, an attribute, a piece of metadata or anything else that a program is still valid without.
type detail struct {
	// kind is shared by the details that a failure tends to need or not need together.
	kind string
	drop edit
}

const (
	debugKind = "!dbg"
	// An operation of an unknown dialect may need any of its attributes.
	attributeKind = "attribute "
)

// kindOfMetadata makes one kind of all debug information, since it is valid only as a whole.
func kindOfMetadata(name string) string {
	if name == "!llvm.dbg.cu" || name == "!DIAssignID" || name == "!heapallocsite" || name == "!"+ir.Location {
		return debugKind
	}
	return name
}

func allDetails(s *subject) []detail {
	details := moduleDetails(s)
	for _, f := range s.Funcs {
		details = append(details, s.funcDetails(f)...)
	}
	return details
}

func dropDetails(s *subject) (edits []edit) {
	for _, d := range allDetails(s) {
		edits = append(edits, d.drop)
	}
	return edits
}

// dropWhere returns the edit that drops some of the details.
func dropWhere(details []detail, dropped func(detail) bool) edit {
	return func(draft *draft) {
		for _, d := range details {
			if dropped(d) {
				d.drop(draft)
			}
		}
	}
}

func (d detail) isDebug() bool { return d.kind == debugKind }

// isPromise reports whether a detail is one of those on which folds commonly depend.
func (d detail) isPromise() bool {
	return ir.FlagNamed(d.kind) != 0 || strings.HasPrefix(d.kind, "+") || strings.HasPrefix(d.kind, attributeKind) ||
		slices.Contains([]string{"layout", "triple", `"target-cpu"`, "noundef", "nonnull", "range", "nofpclass"}, strings.TrimPrefix(d.kind, "!"))
}

func kindsOf(details []detail) (kinds []string) {
	seen := map[string]bool{}
	for _, d := range details {
		if !seen[d.kind] {
			seen[d.kind], kinds = true, append(kinds, d.kind)
		}
	}
	return kinds
}

func dropDebug(s *subject) []edit { return []edit{dropWhere(allDetails(s), detail.isDebug)} }

// keepOneKind drops all details, or all but those of one kind.
func keepOneKind(s *subject) (edits []edit) {
	details := allDetails(s)
	for _, kind := range append([]string{""}, kindsOf(details)...) {
		edits = append(edits, dropWhere(details, func(d detail) bool { return d.kind != kind }))
	}
	return edits
}

func dropKinds(s *subject) (edits []edit) {
	details := allDetails(s)
	for _, kind := range kindsOf(details) {
		edits = append(edits, dropWhere(details, func(d detail) bool { return d.kind == kind }))
	}
	return edits
}

func moduleDetails(s *subject) (details []detail) {
	add := func(present bool, kind string, drop edit) {
		if present {
			details = append(details, detail{kindOfMetadata(kind), drop})
		}
	}
	add(s.SourceName != "", "source", func(d *draft) { d.SourceName = "" })
	add(s.DataLayout != "", "layout", func(d *draft) { d.DataLayout = "" })
	add(s.Triple != "" && !s.options.KeepTriple, "triple", func(d *draft) { d.Triple = "" })
	for _, node := range s.Metadata {
		named := strings.TrimLeft(node.Name, "!0123456789") != "" && !s.MLIR // an alias goes with its last use
		add(named, node.Name, func(d *draft) {
			d.Metadata = slices.DeleteFunc(d.Metadata, func(other ir.Metadata) bool { return other.Name == node.Name })
		})
	}
	for _, line := range s.Extra {
		// A comdat goes with its last member.
		add(!strings.HasPrefix(line, "$"), "extra", func(d *draft) {
			d.Extra = slices.DeleteFunc(d.Extra, func(other string) bool { return other == line })
		})
	}
	details = append(details, metaDetails(s.Meta, func(d *draft) *ir.Attachments { return &d.Meta })...)
	for i, g := range s.Globals {
		details = append(details, slices.Concat(
			attrDetails(g.Lead.Without("external"), func(d *draft, e attrEdit) { e(&d.Globals[i].Lead) }),
			attrDetails(g.Trail, func(d *draft, e attrEdit) { e(&d.Globals[i].Trail) }),
			attrDetails(g.Attrs, func(d *draft, e attrEdit) { e(&d.Globals[i].Attrs) }),
			metaDetails(g.Meta, func(d *draft) *ir.Attachments { return &d.Globals[i].Meta }))...)
	}
	return details
}

func (s *subject) funcDetails(f *ir.Func) []detail {
	details := s.tie(f, slices.Concat(
		attrSetDetails(&f.Attrs, func(d *draft) *ir.AttrSet { return &d.body(f).Attrs }),
		attrDetails(f.Place, func(d *draft, e attrEdit) { e(&d.body(f).Place) }),
		attrDetails(f.Trail, func(d *draft, e attrEdit) { e(&d.body(f).Trail) }),
		metaDetails(f.Meta, func(d *draft) *ir.Attachments { return &d.body(f).Meta })))
	if len(f.Locations) > 0 {
		details = append(details, detail{debugKind, func(d *draft) { d.body(f).Locations = nil }})
	}
	if f.Personality != nil && !slices.ContainsFunc(f.Body.Blocks, isPad) {
		details = append(details, detail{"personality", func(d *draft) { d.body(f).Personality = nil }})
	}
	for op := range f.Ops() {
		details = append(details, s.opDetails(op)...)
	}
	return details
}

func (s *subject) opDetails(op *ir.Op) []detail {
	switch {
	case op.Code == ir.Debug:
		return []detail{{debugKind, deleteOp(op)}}
	case strings.HasPrefix(op.Callee(), "llvm.lifetime."): // it would tie every excerpt to its alloca
		return []detail{{"lifetime", deleteOp(op)}}
	}
	copyIn := func(d *draft) *ir.Op { return d.body(op.Block().Func()).ops[op.ID] }
	details := metaDetails(op.Meta, func(d *draft) *ir.Attachments { return &copyIn(d).Meta })
	for i, d := range details {
		if op.Code == ir.Unknown && !d.isDebug() {
			details[i].kind = attributeKind + d.kind
		}
	}
	add := func(kind string, change func(*ir.Op)) {
		details = append(details, detail{kind, func(d *draft) { change(copyIn(d)) }})
	}
	for flag, name := range op.Flags.Each() {
		add(name, func(op *ir.Op) {
			op.Flags &^= flag
			if flag == ir.Atomic {
				op.Text = "" // the ordering
			}
		})
	}
	if op.Align != 0 && !op.Flags.Has(ir.Atomic) {
		add("align", func(op *ir.Op) { op.Align = 0 })
	}
	if op.Call == nil {
		return details
	}
	if op.Call.Tail != "" && !op.Call.Forwards {
		add("tail", func(op *ir.Op) { ownCall(op).Tail = "" })
	}
	if len(op.Call.Bundles) > 0 && !inFunclet(op) {
		add("bundles", func(op *ir.Op) {
			op.SetArgs(op.Args[:1+len(op.CallArgs())]...)
			ownCall(op).Bundles = nil
		})
	}
	return append(details, s.looseCallDetails(op)...)
}

// ownCall returns call information that op shares with no clone.
func ownCall(op *ir.Op) *ir.CallInfo {
	op.Call = new(*op.Call)
	return op.Call
}

// An attrEdit replaces a list of attributes, which clones share and so must not be written into.
type attrEdit func(*ir.Attrs)

func attrSetDetails(set *ir.AttrSet, copyIn func(*draft) *ir.AttrSet) []detail {
	details := slices.Concat(
		attrDetails(set.Lead, func(d *draft, e attrEdit) { e(&copyIn(d).Lead) }),
		attrDetails(set.Ret, func(d *draft, e attrEdit) { e(&copyIn(d).Ret) }),
		attrDetails(set.Fn, func(d *draft, e attrEdit) { e(&copyIn(d).Fn) }))
	for i, attrs := range set.Params {
		details = append(details, attrDetails(attrs, func(d *draft, e attrEdit) {
			set := copyIn(d)
			attrs := set.Param(i)
			e(&attrs)
			set.SetParam(i, attrs)
		})...)
	}
	return details
}

func attrDetails(attrs ir.Attrs, change func(*draft, attrEdit)) (details []detail) {
	add := func(kind string, e attrEdit) {
		details = append(details, detail{kind, func(d *draft) { change(d, e) }})
	}
	for _, a := range attrs {
		switch name := a.Name(); name {
		case "immarg", "elementtype", "addrspace", "extern_weak": // part of a type or of a declaration
		case featuresAttr:
			for feature := range strings.SplitSeq(strings.Trim(a.Arg(), `"`), ",") {
				add(feature, func(list *ir.Attrs) { *list = withoutFeature(*list, feature) })
			}
		default:
			add(name, func(list *ir.Attrs) { *list = list.Without(name) })
		}
	}
	return details
}

const featuresAttr = `"target-features"`

func withoutFeature(attrs ir.Attrs, feature string) ir.Attrs {
	list, _ := attrs.Get(featuresAttr)
	rest := slices.DeleteFunc(strings.Split(strings.Trim(list, `"`), ","), func(f string) bool { return f == feature || f == "" })
	if len(rest) == 0 {
		return attrs.Without(featuresAttr)
	}
	return attrs.With(ir.Attr(featuresAttr + `="` + strings.Join(rest, ",") + `"`))
}

func metaDetails(meta ir.Attachments, copyIn func(*draft) *ir.Attachments) (details []detail) {
	for _, a := range meta {
		details = append(details, detail{kindOfMetadata("!" + a.Kind), func(d *draft) {
			list := copyIn(d)
			*list = slices.DeleteFunc(slices.Clone(*list), func(other ir.Attachment) bool { return other == a })
		}})
	}
	return details
}
