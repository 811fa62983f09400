package evidence

import (
	"strings"
	"testing"
)

func TestNewerSyntaxKeepsItsPlaces(t *testing.T) {
	for source, awaits := range map[string]bool{
		"import settings from './a.json' with { type: 'json' };":                 false,
		"import settings from \"./a.json\"\n  assert {\n type: \"json\",\n}\n":   false,
		"const settings = await import('./a.json', { with: { type: 'json' } });": true,
		"export {}; using settings = open();":                                    false,
		"export {}; await using settings = open();":                              true,
	} {
		source += "const read = () => settings;"
		program := parseSource("a.mjs", source)
		if program == nil {
			t.Errorf("%s does not parse", source)
			continue
		}
		for _, name := range []string{"settings", "read"} {
			if v := program.Top.Body.Lookup(name); v == nil || v.Offset != strings.Index(source, name) {
				t.Errorf("%s: %s is %+v", source, name, v)
			}
		}
		if program.Top.Async != awaits {
			t.Errorf("%s: awaits at its top level = %v", source, program.Top.Async)
		}
	}
}
