package host

import (
	"slices"
	"strings"
	"testing"
)

func TestKeysOfALiteral(t *testing.T) {
	const literal = "a, 'b c': f(1, 2), /* x, */ async d() { return '},'; }, // y,\n get e() {}, f: [`,`] }, g"
	if got, want := newExportLexer().keys(literal), []string{"a", "b c", "d", "e", "f"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzKeys(f *testing.F) {
	f.Add("a, 'b': { c }, /* d */ e() {} // f\n}")
	lexer := newExportLexer()
	f.Fuzz(func(t *testing.T, text string) {
		for _, key := range lexer.keys(text) {
			if key == "" || !strings.Contains(text, key) {
				t.Errorf("%q is no key of %q", key, text)
			}
		}
	})
}
