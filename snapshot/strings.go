package snapshot

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Name is a position in a Graph's string table.
type Name uint32

// Strings is a snapshot's string table. Entries keep the escapes that they have in the file, as
// few of them are ever shown.
type Strings struct {
	blocks [][]byte
	spans  []span // indexed by Name
}

// span is where an entry is in a table's blocks.
type span struct{ block, from, to uint32 }

const builtBlockSize = 1 << 20

// Len returns the number of entries.
func (s *Strings) Len() int { return len(s.spans) }

// Raw returns an entry as JSON has it, without the quotes. The caller must not change it.
func (s *Strings) Raw(name Name) []byte {
	at := s.spans[name]
	return s.blocks[at.block][at.from:at.to]
}

// Text returns an entry as valid UTF-8. What cannot be decoded becomes U+FFFD.
func (s *Strings) Text(name Name) string {
	raw := s.Raw(name)
	if bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw)
	}
	var text string
	if err := json.Unmarshal([]byte(`"`+string(raw)+`"`), &text); err != nil {
		return strings.ToValidUTF8(string(raw), string(utf8.RuneError))
	}
	return text
}

// Is reports whether an entry equals text, which must need no escapes in JSON.
func (s *Strings) Is(name Name, text string) bool { return string(s.Raw(name)) == text }

// HasPrefix reports whether an entry starts with text, which must need no escapes in JSON.
func (s *Strings) HasPrefix(name Name, text string) bool {
	raw := s.Raw(name)
	return len(raw) >= len(text) && string(raw[:len(text)]) == text
}

// Add appends an entry, whether or not the table has an equal one.
func (s *Strings) Add(text string) Name {
	last := len(s.blocks) - 1
	if last < 0 || len(s.blocks[last]) >= builtBlockSize {
		s.blocks = append(s.blocks, nil)
		last++
	}
	from := len(s.blocks[last])
	s.blocks[last] = appendEscaped(s.blocks[last], text)
	s.spans = append(s.spans, span{uint32(last), uint32(from), uint32(len(s.blocks[last]))})
	return Name(len(s.spans) - 1)
}

// appendEscaped writes text in pure ASCII, as V8 does.
func appendEscaped(out []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r >= ' ' && r < utf8.RuneSelf:
			out = append(out, byte(r))
		default:
			for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
				out = append(out, `\u0000`[:6-hexDigits(unit)]...)
				out = strconv.AppendUint(out, uint64(unit), 16)
			}
		}
	}
	return out
}

func hexDigits(unit uint16) int {
	digits := 1
	for ; unit >= 16; unit /= 16 {
		digits++
	}
	return digits
}
