package evidence

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// text converts between the parser's positions, which are byte offsets, and V8's, which are
// UTF-16 units. A minified bundle is one long line, so neither direction scans.
type text struct {
	source string
	lines  []int // the unit at which each line starts
	// marks has the position after each character outside ASCII. Between two, units are bytes.
	marks []mark
}

type mark struct{ offset, unit int }

func newText(source string) *text {
	t := &text{source: source, lines: []int{0}, marks: []mark{{}}}
	extra := 0 // bytes less units, so far
	for i := 0; i < len(source); i++ {
		switch b := source[i]; {
		case b == '\n', b == '\r' && !strings.HasPrefix(source[i+1:], "\n"):
			t.lines = append(t.lines, i+1-extra)
		case b >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(source[i:])
			i += size - 1
			extra += size - utf16.RuneLen(r)
			t.marks = append(t.marks, mark{i + 1, i + 1 - extra})
			if r == '\u2028' || r == '\u2029' {
				t.lines = append(t.lines, i+1-extra)
			}
		}
	}
	return t
}

// unit returns the number of UTF-16 units before a byte offset.
func (t *text) unit(offset int) int {
	m := t.marks[sort.Search(len(t.marks), func(i int) bool { return t.marks[i].offset > offset })-1]
	return m.unit + offset - m.offset
}

// offset returns the byte offset of a line and column that count from 0.
func (t *text) offset(line, column int) (int, bool) {
	if line < 0 || line >= len(t.lines) || column < 0 {
		return 0, false
	}
	unit := t.lines[line] + column
	m := t.marks[sort.Search(len(t.marks), func(i int) bool { return t.marks[i].unit > unit })-1]
	offset := m.offset + unit - m.unit
	return offset, offset <= len(t.source) && (line+1 == len(t.lines) || unit < t.lines[line+1])
}

// position is the inverse of offset.
func (t *text) position(offset int) (line, column int) {
	unit := t.unit(offset)
	line, found := slices.BinarySearch(t.lines, unit)
	if !found {
		line--
	}
	return line, unit - t.lines[line]
}

// quote returns the line at an offset, or of a long line the part around it.
func (t *text) quote(offset int) string {
	const before, after, lineBreaks = 60, 100, "\n\r\u2028\u2029"
	from, to := max(0, offset-before), min(len(t.source), offset+after)
	head, tail := t.source[from:offset], t.source[offset:to]
	if end := strings.LastIndexAny(head, lineBreaks); end >= 0 {
		head = head[end:]
	} else if from > 0 {
		head = "…" + head
	}
	if end := strings.IndexAny(tail, lineBreaks); end >= 0 {
		tail = tail[:end]
	} else if to < len(t.source) {
		tail += "…"
	}
	// Node blanks out TypeScript's types, which leaves gaps.
	return strings.Join(strings.Fields(strings.ToValidUTF8(strings.TrimPrefix(head+tail, byteOrderMark), "")), " ")
}

// declaredName returns the name at an offset, or after the keywords of a function there, or "".
func (t *text) declaredName(offset int) string {
	for rest := t.source[offset:]; ; {
		after := strings.TrimLeftFunc(rest, isIdentifierPart)
		if name := rest[:len(rest)-len(after)]; name != "async" && name != "function" {
			return name
		}
		rest = strings.TrimLeft(after, " *")
	}
}

// mentions yields the offsets from one to another at which name stands as a whole word.
func (t *text) mentions(name string, from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from, to = max(from, 0), min(to, len(t.source)); name != "" && from < to; from += len(name) {
			next := strings.Index(t.source[from:to], name)
			if next < 0 {
				return
			}
			from += next
			previous, _ := utf8.DecodeLastRuneInString(t.source[:from])
			following, _ := utf8.DecodeRuneInString(t.source[from+len(name):])
			if !isIdentifierPart(previous) && !isIdentifierPart(following) && !yield(from) {
				return
			}
		}
	}
}

func isIdentifierPart(r rune) bool {
	return r == '_' || r == '$' || r == '#' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// assignedName returns the name in `name = ` or `name: ` before an offset, or "".
func (t *text) assignedName(offset int) string {
	before := strings.TrimRight(t.source[:offset], " ")
	if !strings.HasSuffix(before, "=") && !strings.HasSuffix(before, ":") {
		return ""
	}
	before = strings.TrimRight(before[:len(before)-1], " ")
	return before[len(strings.TrimRightFunc(before, isIdentifierPart)):]
}
