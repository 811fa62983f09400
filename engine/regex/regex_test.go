package regex

import (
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
		var text Text
		text.SetUTF16(units("😀a" + c.subject + "b"))
		subject, _ := text.Slice(3, 3+len(units(c.subject)))
		if match, err := re.Find(subject, c.start, func() {}); err != nil || fmt.Sprint(match) != c.want {
			t.Errorf("/%s/%s: got %v, %v, want %s", c.pattern, c.flags, match, err, c.want)
		}
	}
}

func TestInvalid(t *testing.T) {
	for _, c := range [][2]string{
		{`(?>a)`}, {`(?#a)`}, {`(?i)a`}, {`(?x:a)`}, {`(?i-i:a)`}, {`(?-:a)`}, {`(?'a'b)`}, {`(?(a)b)`}, {`a{2,1}`},
		{`\A`, "u"}, {`)(`, "y"}, {`a`, "gg"}, {`a`, "v"}, {strings.Repeat("(", 1e6) + strings.Repeat(")", 1e6)},
	} {
		if _, err := compile(c[0], c[1]); err == nil || Check(c[0], c[1]) == nil {
			t.Errorf("/%.20s/%s passed", c[0], c[1])
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`(?<a>[^\]a-z]{1,2}?)\k<a>(?i-s:\u{61})`, uint8(Unicode|Sticky))
	f.Fuzz(func(t *testing.T, pattern string, bits uint8) {
		flags := Flags(bits).String()
		if _, err := compile(pattern, flags); (err == nil) != (Check(pattern, flags) == nil) {
			t.Errorf("Check and Compile disagree on /%s/%s: %v", pattern, flags, err)
		}
	})
}
