package regex

import (
	"math/bits"
	"unicode/utf16"
)

// A unitSet tells the Latin-1 characters apart, and has one member for all other units and one for the end of
// the text.
type unitSet [5]uint64

const (
	otherUnits = 256
	endOfText  = 257
)

func anyUnit() unitSet { return unitSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0), 3} }

func (s *unitSet) has(member uint) bool { return s[member>>6]&(1<<(member&63)) != 0 }

func (s *unitSet) add(member uint) { s[member>>6] |= 1 << (member & 63) }

func (s unitSet) union(t unitSet) unitSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

// only returns the set's one member, or -1 if it has more or none.
func (s *unitSet) only() int {
	count, member := 0, -1
	for i, word := range s {
		if count += bits.OnesCount64(word); word != 0 {
			member = 64*i + bits.TrailingZeros64(word)
		}
	}
	if count != 1 {
		return -1
	}
	return member
}

// memberAt returns the member of a unitSet that stands for a position in the text.
func memberAt[U Unit](text []U, at int) uint {
	if uint(at) < uint(len(text)) {
		return min(uint(text[at]), otherUnits)
	}
	return endOfText
}

// A class is a set of characters.
type class struct {
	units unitSet
	// contains is asked about the characters beyond Latin-1, if units has otherUnits.
	contains func(rune) bool
	// byCodePoint says that a surrogate pair is one character.
	byCodePoint bool
}

func newClass(contains func(rune) bool, byCodePoint bool) *class {
	c := &class{contains: contains, byCodePoint: byCodePoint}
	for unit := range uint(otherUnits) {
		if contains(rune(unit)) {
			c.units.add(unit)
		}
	}
	c.units.add(otherUnits)
	return c
}

func isPair(high, low rune) bool { return high&^0x3FF == 0xD800 && low&^0x3FF == 0xDC00 }

// splitsPair reports whether a position is between the halves of a surrogate pair.
func splitsPair[U Unit](text []U, at int) bool {
	return at > 0 && at < len(text) && isPair(rune(text[at-1]), rune(text[at]))
}

// characterAt returns the character that starts at a position before the end, and its size in units.
func characterAt[U Unit](text []U, at int, byCodePoint bool) (c rune, size int) {
	if byCodePoint && splitsPair(text, at+1) {
		return utf16.DecodeRune(rune(text[at]), rune(text[at+1])), 2
	}
	return rune(text[at]), 1
}

// previous returns the start of the character that ends at a position.
func previous[U Unit](text []U, at int, byCodePoint bool) int {
	if byCodePoint && splitsPair(text, at-1) {
		return at - 2
	}
	return at - 1
}

// sizeIn returns the size of the character at a position if it is in the class, and otherwise 0. The position
// may be outside the text.
func sizeIn[U Unit](c *class, text []U, at int) int {
	member := memberAt(text, at)
	if !c.units.has(member) {
		return 0
	}
	if member < otherUnits {
		return 1
	}
	if r, size := characterAt(text, at, c.byCodePoint); c.contains(r) {
		return size
	}
	return 0
}

// span passes over at most limit characters of the class. It returns where they end and how many they are.
func span[U Unit](c *class, text []U, at, limit int) (end, count int) {
	for count < limit && uint(at) < uint(len(text)) {
		if unit := uint(text[at]); unit < otherUnits {
			if !c.units.has(unit) {
				break
			}
			at++
		} else if size := sizeIn(c, text, at); size > 0 {
			at += size
		} else {
			break
		}
		count++
	}
	return at, count
}
