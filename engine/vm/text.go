package vm

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Text is a read-only view of UTF-16 code units. If Wide is not nil it has
// them, and otherwise Latin1 does. Wide may hold only small units too.
type Text struct {
	Latin1 []byte
	Wide   []uint16
}

// Len returns the number of code units.
func (t Text) Len() int { return len(t.Latin1) + len(t.Wide) }

// At returns code unit i.
func (t Text) At(i int) uint16 {
	if t.Wide != nil {
		return t.Wide[i]
	}
	return uint16(t.Latin1[i])
}

// Slice returns the units from start up to end.
func (t Text) Slice(start, end int) Text {
	if t.Wide != nil {
		return Text{Wide: t.Wide[start:end]}
	}
	return Text{Latin1: t.Latin1[start:end]}
}

// Equal reports whether both have the same units.
func (t Text) Equal(u Text) bool {
	switch {
	case t.Wide == nil && u.Wide == nil:
		return bytes.Equal(t.Latin1, u.Latin1)
	case t.Wide != nil && u.Wide != nil:
		return slices.Equal(t.Wide, u.Wide)
	}
	return t.Len() == u.Len() && t.Compare(u) == 0
}

// Compare orders by code unit.
func (t Text) Compare(u Text) int {
	if t.Wide == nil && u.Wide == nil {
		return bytes.Compare(t.Latin1, u.Latin1)
	}
	for i := range min(t.Len(), u.Len()) {
		if c := cmp.Compare(t.At(i), u.At(i)); c != 0 {
			return c
		}
	}
	return cmp.Compare(t.Len(), u.Len())
}

// Index returns the first position of part that is at least from, or -1.
func (t Text) Index(part Text, from int) int {
	switch {
	case from+part.Len() > t.Len():
		return -1
	case t.Wide == nil && part.Wide == nil:
		return indexAligned(t.Latin1, part.Latin1, from, 1)
	case t.Wide == nil && !part.fitsLatin1():
		return -1
	case t.Wide == nil:
		narrow := make([]byte, part.Len())
		part.copyToLatin1(narrow)
		return indexAligned(t.Latin1, narrow, from, 1)
	}
	var room [16]uint16
	wide := slices.Grow(room[:0], part.Len())[:part.Len()]
	part.copyToWide(wide)
	return indexAligned(bytesOf(t.Wide), bytesOf(wide), from, 2)
}

// indexAligned is Index for the bytes of units of a given size.
func indexAligned(text, part []byte, from, size int) int {
	for at := from * size; ; at++ {
		i := bytes.Index(text[at:], part)
		if i < 0 {
			return -1
		}
		if at += i; at&(size-1) == 0 {
			return at >> (size - 1)
		}
	}
}

func bytesOf[T uint16 | Value](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}

// String returns the text as UTF-8, with U+FFFD for each lone surrogate.
func (t Text) String() string {
	if t.Wide != nil {
		return string(utf16.Decode(t.Wide))
	}
	if isASCII(t.Latin1) {
		return string(t.Latin1)
	}
	out := make([]byte, 0, 2*len(t.Latin1))
	for _, c := range t.Latin1 {
		out = utf8.AppendRune(out, rune(c))
	}
	return string(out)
}

// TextOf returns the code units of UTF-8 text.
func TextOf(s string) Text {
	if b := unsafe.Slice(unsafe.StringData(s), len(s)); isASCII(b) {
		return Text{Latin1: b}
	}
	wide := make([]uint16, 0, len(s))
	for _, r := range s {
		wide = utf16.AppendRune(wide, r)
	}
	return Text{Wide: wide}
}

func isASCII(b []byte) bool {
	var all byte
	for _, c := range b {
		all |= c
	}
	return all < utf8.RuneSelf
}

func (t Text) fitsLatin1() bool {
	for _, c := range t.Wide {
		if c > 0xFF {
			return false
		}
	}
	return true
}

func (t Text) copyToLatin1(dst []byte) {
	copy(dst, t.Latin1)
	for i, c := range t.Wide {
		dst[i] = byte(c)
	}
}

func (t Text) copyToWide(dst []uint16) {
	copy(dst, t.Wide)
	for i, c := range t.Latin1 {
		dst[i] = uint16(c)
	}
}

// hash is FNV-1a over the units. Its top two bits are 10, which tells it from
// the tag of a string that has no hash yet.
func (t Text) hash() uint32 {
	h := uint32(2166136261)
	for _, c := range t.Latin1 {
		h = (h ^ uint32(c)) * 16777619
	}
	for _, c := range t.Wide {
		h = (h ^ uint32(c)) * 16777619
	}
	return (h^h>>15)&^(1<<30) | 1<<31
}

// arrayIndex returns the index that t spells in the canonical way.
func (t Text) arrayIndex() (uint32, bool) {
	n := t.Len()
	if n == 0 || n > 10 || n > 1 && t.At(0) == '0' {
		return 0, false
	}
	index := 0
	for i := range n {
		digit := t.At(i) - '0'
		if digit > 9 {
			return 0, false
		}
		index = index*10 + int(digit)
	}
	return uint32(index), index <= MaxIndex
}

// Builder collects code units. It holds no Value, so it is valid across collections.
type Builder struct{ text Text }

// Len returns the number of units so far.
func (b *Builder) Len() int { return len(b.text.Latin1) + len(b.text.Wide) }

// Text returns the units so far; pass it to VM.NewString.
func (b *Builder) Text() Text { return b.text }

// Reset empties the builder.
func (b *Builder) Reset() { b.text = Text{Latin1: b.text.Latin1[:0]} }

func (b *Builder) widen() {
	if b.text.Wide == nil {
		wide := make([]uint16, b.Len(), 2*b.Len()+16)
		b.text.copyToWide(wide)
		b.text = Text{Wide: wide}
	}
}

// WriteUnit appends one code unit.
func (b *Builder) WriteUnit(c uint16) {
	if c <= 0xFF && b.text.Wide == nil {
		b.text.Latin1 = append(b.text.Latin1, byte(c))
		return
	}
	b.widen()
	b.text.Wide = append(b.text.Wide, c)
}

// WriteCodePoint appends a code point, which may be a lone surrogate.
func (b *Builder) WriteCodePoint(r rune) {
	if r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		b.WriteUnit(uint16(high))
		r = low
	}
	b.WriteUnit(uint16(r))
}

// WriteText appends code units.
func (b *Builder) WriteText(t Text) {
	if t.Wide == nil && b.text.Wide == nil {
		b.text.Latin1 = append(b.text.Latin1, t.Latin1...)
		return
	}
	n := b.Len()
	if b.text.Wide == nil && t.fitsLatin1() {
		b.text.Latin1 = slices.Grow(b.text.Latin1, t.Len())[:n+t.Len()]
		t.copyToLatin1(b.text.Latin1[n:])
		return
	}
	b.widen()
	b.text.Wide = slices.Grow(b.text.Wide, t.Len())[:n+t.Len()]
	t.copyToWide(b.text.Wide[n:])
}

// WriteLatin1 appends characters.
func (b *Builder) WriteLatin1(chars []byte) {
	if b.text.Wide == nil {
		b.text.Latin1 = append(b.text.Latin1, chars...)
	} else {
		b.WriteText(Text{Latin1: chars})
	}
}

// WriteString appends UTF-8 text.
func (b *Builder) WriteString(s string) { b.WriteText(TextOf(s)) }
