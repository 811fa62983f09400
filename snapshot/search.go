package snapshot

import (
	"bytes"
	"strings"

	"github.com/heapscope/heapscope/internal/column"
)

// Containing returns the set of the entries that contain text. It decodes only those for which
// escapes could make a difference.
func (s *Strings) Containing(text string) column.Bits {
	var plain []byte // the longest part of text that is the same in JSON
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		if len(part) > len(plain) {
			plain = []byte(part)
		}
	}
	const escapeLength = len(`\u0000`)
	found := column.NewBits(s.Len())
	column.Split(s.Len(), func(from, to int) {
		// A word of the set belongs to the range in which it starts.
		for name := (from + 63) &^ 63; name < min((to+63)&^63, s.Len()); name++ {
			raw := s.Raw(Name(name))
			at := bytes.Index(raw, plain)
			if at < 0 {
				continue
			}
			sure := len(plain) == len(text) && bytes.IndexByte(raw[max(at-escapeLength, 0):at], '\\') < 0
			if sure || bytes.IndexByte(raw, '\\') < 0 && bytes.Contains(raw, []byte(text)) ||
				bytes.IndexByte(raw, '\\') >= 0 && strings.Contains(s.Text(Name(name)), text) {
				found.Add(uint32(name))
			}
		}
	})
	return found
}
