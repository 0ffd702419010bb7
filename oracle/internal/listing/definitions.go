package listing

import "strings"

// definitions holds what the functions of a module refer to by a name or a number, such as metadata and aliases.
type definitions struct {
	values map[string]string
	text   string
}

// readDefinitions takes the lines `NAME = VALUE` whose name starts with one of the sigils.
func readDefinitions(outside string, sigils ...string) definitions {
	values := map[string]string{}
	var text strings.Builder
	for line := range strings.Lines(outside) {
		name, value, _ := strings.Cut(strings.TrimPrefix(line, "attributes "), " = ")
		if hasAnyPrefix(name, sigils...) {
			values[name] = strings.TrimSpace(value)
			text.WriteString(line)
		}
	}
	return definitions{values, text.String()}
}

func (d definitions) context() string { return d.text }
