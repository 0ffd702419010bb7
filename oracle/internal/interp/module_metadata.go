package interp

import (
	"strconv"
	"strings"
)

// fieldTags reads !tbaa.struct, which has an offset, a size and a tag for each field.
func (m *Module) fieldTags(node string) (fields []fieldTag) {
	for words := m.operands(node); len(words) >= 3; words = words[3:] {
		start, tag := numberIn(words[0]), m.typeTag(words[2])
		fields = append(fields, fieldTag{Range{start, start + numberIn(words[1])}, accessTags{&tagSet{path: tag.path, exact: tag.exact}}})
	}
	return fields
}

// scopes reads a list of alias scopes. A scope or a domain that begins with a string is known by that string.
func (m *Module) scopes(list string) (scopes []aliasScope) {
	identity := func(node string) string {
		words := m.operands(node)
		if len(words) > 0 {
			return words[0]
		}
		return node
	}
	for _, node := range m.operands(list) {
		words := m.operands(node)
		if len(words) > 1 {
			scopes = append(scopes, aliasScope{words[0], identity(words[1])})
		}
	}
	return scopes
}

// typeTag is a !tbaa tag.
type typeTag struct {
	// path lists the types and offsets from the tag's base type down to its root. Two accesses may overlap if the
	// path of one ends that of the other. Unless exact is set, it is only the name of the tag.
	path             string
	exact, immutable bool
}

func (m *Module) typeTag(node string) typeTag {
	tag, ok := m.typeTags[node]
	if !ok {
		if m.typeTags == nil {
			m.typeTags = map[string]typeTag{}
		}
		tag = m.readTypeTag(node)
		m.typeTags[node] = tag
	}
	return tag
}

func (m *Module) readTypeTag(node string) typeTag {
	const deepest = 64
	words := m.operands(node)
	if len(words) < 3 || strings.HasPrefix(words[0], `!"`) {
		return typeTag{path: node, immutable: len(words) == 3 && numberIn(words[2]) != 0}
	}
	fields := m.operands(words[0])
	if len(fields) > 0 && !strings.HasPrefix(fields[0], `!"`) {
		// The newer format, in which a size comes before the flag.
		return typeTag{path: node, immutable: len(words) > 4 && numberIn(words[4]) != 0}
	}
	tag := typeTag{exact: true, immutable: len(words) > 3 && numberIn(words[3]) != 0}
	typ, offset := words[0], numberIn(words[2])
	for range deepest {
		tag.path += " " + typ + "+" + strconv.FormatUint(offset, 10)
		fields = m.operands(typ)
		if len(fields) < 2 {
			break
		}
		start := uint64(0)
		typ = fields[1]
		for i := 1; i+1 < len(fields) && numberIn(fields[i+1]) <= offset; i += 2 {
			typ, start = fields[i], numberIn(fields[i+1])
		}
		offset -= start
	}
	return tag
}

// operands returns those of a tuple, given by its name or its text, and nothing for any other node.
func (m *Module) operands(node string) (operands []string) {
	if !strings.HasPrefix(node, "!{") {
		node = strings.TrimPrefix(m.node(node), "distinct ")
	}
	list, ok := strings.CutPrefix(node, "!{")
	if !ok {
		return nil
	}
	start, depth, quoted := 0, 0, false
	for i := range len(list) {
		switch c := list[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '(':
			depth++
		case depth > 0 && (c == '}' || c == ')'):
			depth--
		case depth == 0 && (c == ',' || c == '}') && i > start:
			operands, start = append(operands, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return operands
}

// node returns the text of the metadata with that name.
func (m *Module) node(name string) string {
	if m.nodes == nil {
		m.nodes = make(map[string]string, len(m.Metadata))
		for _, node := range m.Metadata {
			m.nodes[node.Name] = node.Text
		}
	}
	return m.nodes[name]
}
