package regex

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	// maxNesting bounds the recursion of the parser, the compiler and the matcher.
	maxNesting = 1000
	// These bound the time and memory of compiling, which cannot be interrupted. Each loop resets the groups in it.
	maxLength       = 1 << 20
	maxNestedGroups = 1 << 15 // each capturing group counts once for every level that it is deep
	// regexp2 refuses a count beyond 32 bits. No string is long enough to tell this one from any greater.
	maxCount = "1073741824"

	firstSurrogate, lastSurrogate = 0xD800, 0xDFFF
	// regexp2 keeps some characters in UTF-8, where all surrogates look alike. Without the Unicode flag nothing
	// beyond U+FFFF can occur, so the pattern's surrogates move up by this much, to private use.
	surrogateShift = 0x100000
)

// A translator rewrites a pattern so that regexp2 reads it as ECMAScript does, and rejects the syntax that
// only .NET has. It leaves most other errors to regexp2.
type translator struct {
	rest    []uint16
	unicode bool
	out     strings.Builder
}

var errTooLarge = errors.New("regular expression too large")

func translate(pattern []uint16, flags Flags) (string, error) {
	if flags&UnicodeSets != 0 {
		return "", errors.New("the v flag is not supported")
	}
	if len(pattern) > maxLength {
		return "", errTooLarge
	}
	t := translator{rest: pattern, unicode: flags&Unicode != 0}
	t.out.Grow(len(pattern))
	for depth, groups := 0, 0; len(t.rest) > 0; {
		var err error
		switch c := t.peek(0); {
		case c == '[':
			err = t.class()
		case c == '(' && t.peek(1) == '?' && !isGroupPrefix(t.rest[2:]):
			err = errors.New("invalid group")
		case c == '(':
			t.out.WriteString(t.take(1))
			named := t.peek(0) == '?' && t.peek(1) == '<' && t.peek(2) != '=' && t.peek(2) != '!'
			if depth++; named || t.peek(0) != '?' {
				groups += depth
			}
			if depth > maxNesting || groups > maxNestedGroups {
				err = errTooLarge
			} else if named {
				t.out.WriteString(t.takeThrough('>'))
			}
		case c == '\\' && t.peek(1) == 'k' && t.peek(2) == '<' && t.peek(3) >= 0x80:
			t.out.WriteString(t.takeThrough('>'))
		case c == '\\' && t.unicode && (t.peek(1) >= 0x80 || strings.ContainsRune("AGZz", t.peek(1))):
			err = errors.New("invalid escape")
		case c == '{':
			t.quantifier()
		default:
			if c == ')' {
				depth--
			}
			text, _ := t.atom()
			t.out.WriteString(text)
		}
		if err != nil {
			return "", err
		}
	}
	return t.out.String(), nil
}

func (t *translator) peek(i int) rune {
	if i < len(t.rest) {
		return rune(t.rest[i])
	}
	return -1
}

func (t *translator) take(n int) string {
	taken := t.rest[:min(n, len(t.rest))]
	t.rest = t.rest[len(taken):]
	if len(taken) == 1 && taken[0] < 0x80 {
		return string([]byte{byte(taken[0])}) // which allocates nothing
	}
	return string(utf16.Decode(taken))
}

func (t *translator) takeThrough(last rune) string {
	n := 0
	for n < len(t.rest) && t.peek(n) != last {
		n++
	}
	return t.take(n + 1)
}

// run counts the characters from index i on that are in set, up to a limit.
func (t *translator) run(i int, set string, limit int) int {
	n := 0
	for n < limit && strings.ContainsRune(set, t.peek(i+n)) {
		n++
	}
	return n
}

// isSet is the value of an atom such as \d.
const isSet = -1

// atom consumes one character or escape and returns its translation. Its value is exact only from the
// surrogates up, and without the Unicode flag.
func (t *translator) atom() (text string, value rune) {
	const hex = "0123456789abcdefABCDEF"
	value = t.peek(0)
	switch next := t.peek(1); {
	case value == '\\' && next >= 0x80 && !t.unicode:
		t.take(1)
		return t.atom()
	case value != '\\' && t.unicode && isPair(value, next):
		return t.take(2), value
	case value != '\\' && t.unicode && utf16.IsSurrogate(value):
		t.take(1)
		return fmt.Sprintf(`\u{%X}`, value), value
	case value != '\\':
		text = t.take(1)
	case strings.ContainsRune("dDsSwW", next):
		return t.take(2), isSet
	case t.unicode && strings.ContainsRune("upP", next) && t.peek(2) == '{':
		return t.takeThrough('}'), 0
	case next == 'u' && t.run(2, hex, 4) == 4:
		text = t.take(6)
		unit, _ := strconv.ParseUint(text[2:], 16, 16)
		value = rune(unit)
	case next == 'x' && t.run(2, hex, 2) == 2:
		text = t.take(4)
	default:
		text = t.take(max(2, 1+t.run(1, "01234567", 3)))
	}
	if !t.unicode && utf16.IsSurrogate(value) {
		text = string(value + surrogateShift)
	}
	return text, value
}

func (t *translator) class() error {
	t.out.WriteString(t.take(1 + t.run(1, "^", 1)))
	member := func() (string, rune) {
		text, value := t.atom()
		if text == "[" || text == "-" {
			text = fmt.Sprintf(`\x%X`, value) // or .NET would see a subtraction or a POSIX class
		}
		return text, value
	}
	for len(t.rest) > 0 && t.peek(0) != ']' {
		from, low := member()
		if t.peek(0) != '-' || t.peek(1) == ']' || t.peek(1) < 0 {
			t.out.WriteString(from)
			continue
		}
		t.take(1)
		to, high := member()
		switch {
		case !t.unicode && (low == isSet || high == isSet):
			t.out.WriteString(from + `\x2D` + to)
		case t.unicode || max(low, high) < firstSurrogate:
			t.out.WriteString(from + "-" + to)
		case low > high:
			return errors.New("range out of order in character class")
		default:
			if low < firstSurrogate {
				t.out.WriteString(from + "-\ud7ff")
			}
			if low <= lastSurrogate {
				fmt.Fprintf(&t.out, "%c-%c", max(low, firstSurrogate)+surrogateShift, min(high, lastSurrogate)+surrogateShift)
			}
			if high > lastSurrogate {
				fmt.Fprintf(&t.out, "%c-%c", max(low, lastSurrogate+1), high)
			}
		}
	}
	t.out.WriteString(t.take(1))
	return nil
}

// quantifier copies {n}, {n,} or {n,m} with the counts clamped, or else a brace that stands for itself.
func (t *translator) quantifier() {
	length := t.run(1, "0123456789,", len(t.rest))
	counts := strings.Split(string(utf16.Decode(t.rest[1:1+length])), ",")
	if t.peek(1+length) != '}' || counts[0] == "" || len(counts) > 2 {
		t.out.WriteString(t.take(1))
		return
	}
	for i, count := range counts {
		if len(strings.TrimLeft(count, "0")) >= len(maxCount) {
			counts[i] = maxCount
		}
	}
	t.take(length + 2)
	t.out.WriteString("{" + strings.Join(counts, ",") + "}")
}

// isGroupPrefix reports whether rest may follow "(?": a lookaround, a name, or modifiers such as "i-s:".
func isGroupPrefix(rest []uint16) bool {
	if len(rest) > 0 && strings.ContainsRune("=!<", rune(rest[0])) {
		return true
	}
	seen := ""
	for _, unit := range rest {
		c := rune(unit)
		if c == ':' {
			return seen != "-"
		}
		if !strings.ContainsRune("ims-", c) || strings.ContainsRune(seen, c) {
			break
		}
		seen += string(c)
	}
	return false
}
