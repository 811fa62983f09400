package regex

import (
	"slices"
	"unicode/utf16"
)

// Text is a string in the form that the matcher reads. Making it takes time linear in its length, so keep it
// for as long as the same string is searched.
type Text struct {
	units         []rune // one for each code unit, with the surrogates shifted
	hasSurrogates bool

	// Patterns with the Unicode flag read these, if the text has surrogates. They are made on demand.
	codePoints []rune
	offsets    []int32 // by code point, and one more: its index in units
}

// SetLatin1 makes t the given characters, reusing its memory.
func (t *Text) SetLatin1(chars []byte) {
	units := t.reset(len(chars))
	for i, c := range chars {
		units[i] = rune(c)
	}
}

// SetUTF16 makes t the given code units, reusing its memory.
func (t *Text) SetUTF16(chars []uint16) {
	units := t.reset(len(chars))
	for i, c := range chars {
		if units[i] = rune(c); utf16.IsSurrogate(rune(c)) {
			units[i] += surrogateShift
			t.hasSurrogates = true
		}
	}
}

func (t *Text) reset(length int) []rune {
	t.units, t.hasSurrogates = slices.Grow(t.units[:0], length)[:length], false
	t.codePoints, t.offsets = t.codePoints[:0], t.offsets[:0]
	return t.units
}

func (t *Text) decode() {
	for i := 0; i < len(t.units); i++ {
		c := t.units[i] &^ surrogateShift
		t.offsets = append(t.offsets, int32(i))
		if i+1 < len(t.units) && isPair(c, t.units[i+1]&^surrogateShift) {
			i++
			c = utf16.DecodeRune(c, t.units[i]&^surrogateShift)
		}
		t.codePoints = append(t.codePoints, c)
	}
	t.offsets = append(t.offsets, int32(len(t.units)))
}

func isPair(high, low rune) bool { return high&^0x3FF == 0xD800 && low&^0x3FF == 0xDC00 }

// codePointAt returns the index of the code point that contains a code unit.
func (t *Text) codePointAt(unit int) int {
	if len(t.offsets) == 0 {
		t.decode()
	}
	i, exact := slices.BinarySearch(t.offsets, int32(unit))
	if !exact {
		i--
	}
	return i
}

// Subject is the part of a Text that a search sees. Slices of one string can so share its Text.
type Subject struct {
	text     *Text
	from, to int
}

// Slice returns the code units from one index up to another, or false if that would part a surrogate pair.
func (t *Text) Slice(from, to int) (Subject, bool) {
	parts := func(i int) bool {
		return i > 0 && i < len(t.units) && isPair(t.units[i-1]&^surrogateShift, t.units[i]&^surrogateShift)
	}
	return Subject{t, from, to}, !t.hasSurrogates || !parts(from) && !parts(to)
}

// All returns the whole text.
func (t *Text) All() Subject { return Subject{t, 0, len(t.units)} }
