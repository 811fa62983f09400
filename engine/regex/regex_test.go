package regex

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

func units(s string) []uint16 { return utf16.Encode([]rune(s)) }

func compile(pattern, flagText string) (*Regexp, error) {
	flags, err := ParseFlags(flagText)
	if err != nil {
		return nil, err
	}
	return Compile(units(pattern), flags)
}

// The expected values are Node's.
func TestFind(t *testing.T) {
	for _, c := range []struct {
		pattern, flags, subject string
		start                   int
		want                    string
	}{
		{`(a)|(b)`, "", "xb", 0, "[1 2 -1 -1 1 2]"},
		{`b`, "y", "abb", 0, "[]"},
		{`(?<=a)b|c`, "y", "abc", 1, "[1 2]"},
		{`\-\G`, "y", "-G", 0, "[0 2]"},
		{`.`, "", "😀", 0, "[0 1]"},
		{`.(.)`, "u", "a😀😀b", 3, "[3 6 5 6]"},
		{`[😀]`, "", "😀", 1, "[1 2]"},
		{`[a-z-[b]]`, "", "b]", 0, "[0 2]"},
		{`[\uD800-\uDBFF][\uDC00-\uDFFF]`, "", "a😀", 0, "[1 3]"},
		{`[^\0-\uD83D]|[b-\uffff]{3}`, "", "a😀é", 1, "[1 4]"},
		{`(?<𝒜>.)\k<𝒜>`, "", "abb", 0, "[1 3 1 2]"},
		{`a{1,99999999999}`, "", "aaa", 0, "[0 3]"},
		{`(?i:a)b`, "", "AB Ab", 0, "[3 5]"},
		{`\u{000000000061}`, "u", "a", 0, "[0 1]"},
		{`(?:a|b)*$`, "", strings.Repeat("ab", 500000), 0, "[0 1000000]"},
	} {
		re, err := compile(c.pattern, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		if match, err := Find(&Matcher{Poll: func() {}}, re, units(c.subject), c.start); err != nil || fmt.Sprint(match) != c.want {
			t.Errorf("/%s/%s: got %v, %v, want %s", c.pattern, c.flags, match, err, c.want)
		}
	}
}

func TestInvalid(t *testing.T) {
	for _, c := range [][2]string{
		{`(?>a)`}, {`(?#a)`}, {`(?i)a`}, {`(?x:a)`}, {`(?i-i:a)`}, {`(?-:a)`}, {`(?'a'b)`}, {`(?(a)b)`}, {`a{2,1}`},
		{`\A`, "u"}, {`)(`, "y"}, {`a`, "gg"}, {`a`, "v"}, {strings.Repeat("(", 1e6) + strings.Repeat(")", 1e6)},
		{strings.Repeat("(?:", 2000) + strings.Repeat(")", 2000)}, {strings.Repeat("(", 999) + strings.Repeat(")*", 999)},
	} {
		if _, err := compile(c[0], c[1]); err == nil || Check(c[0], c[1]) == nil {
			t.Errorf("/%.20s/%s passed", c[0], c[1])
		}
	}
}

func TestBacktrackingIsBounded(t *testing.T) {
	re, err := compile(`(?:a?|b){1000000000}c`, "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Find(&Matcher{Poll: func() {}}, re, []byte("c"), 0); !errors.Is(err, ErrTooComplex) {
		t.Error(err)
	}
}

// FuzzFind checks that no pattern panics, and that both forms of a text give the same match.
func FuzzFind(f *testing.F) {
	f.Add(`(?<a>[^\]a-z]{1,2}?)\k<a>(?i-s:\u{61})(?<!\b.|$)`, uint8(Unicode|Sticky), []byte("11A"))
	f.Fuzz(func(t *testing.T, pattern string, bits uint8, text []byte) {
		re, err := compile(pattern, Flags(bits).String())
		if err != nil {
			return
		}
		wide := make([]uint16, len(text))
		for i, c := range text {
			wide[i] = uint16(c)
		}
		m := &Matcher{}
		m.Poll = func() {
			if m.steps > 1e5 {
				t.Skip("backtracks for too long")
			}
		}
		if a, b := fmt.Sprint(Find(m, re, text, 0)), fmt.Sprint(Find(m, re, wide, 0)); a != b {
			t.Errorf("/%s/%s on %q: %s in Latin-1, %s in UTF-16", pattern, re.Flags, text, a, b)
		}
	})
}

func BenchmarkTokenize(b *testing.B) {
	re, err := compile(`(\s+)|([a-z_]\w*)|("(?:[^"\\]|\\.)*")|[^]`, "y")
	if err != nil {
		b.Fatal(err)
	}
	m, text := &Matcher{Poll: func() {}}, []byte(strings.Repeat(`let total = sum("a \" b", count); `, 100))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for at := 0; at < len(text); {
			match, _ := Find(m, re, text, at)
			at = match[1]
		}
	}
}
