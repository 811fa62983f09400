package redact

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/heapscope/heapscope/snapshot/place"
)

// standIns makes the texts that take the place of others.
type standIns struct {
	mac hash.Hash
	sum []byte // kept from call to call
}

func newStandIns() standIns { return standIns{mac: hmac.New(sha256.New, []byte(rand.Text()))} }

func (s *standIns) hash(text []byte) []byte {
	s.mac.Reset()
	s.mac.Write(text)
	s.sum = s.mac.Sum(s.sum[:0])
	return s.sum
}

// decodedLength counts the characters of an entry of a string table, which is far quicker than
// decoding it.
func decodedLength(raw []byte) int {
	length := utf8.RuneCount(raw)
	for at := bytes.IndexByte(raw, '\\'); at >= 0 && at+1 < len(raw); at = bytes.IndexByte(raw, '\\') {
		if length--; raw[at+1] == 'u' {
			length -= len("0000")
		}
		raw = raw[at+2:]
	}
	return length
}

func (s *standIns) standIn(text string) string {
	return s.standInFor([]byte(text), utf8.RuneCountInString(text))
}

// standInFor keeps the length of text, by which a reader tells whether V8 has cut it, unless that
// is too short to keep texts apart. A stand-in starts with * if text looks like a key and
// otherwise with _, so that it looks like a key just as much.
func (s *standIns) standInFor(text []byte, length int) string {
	const (
		letters      = "bcdfghjkmnpqrtvxBCDFGHJKMNPQRTVX" // which spell no word by chance
		fewest, most = 12, 16                             // characters that depend on the text; the rest is filler, which compresses well
	)
	if len(text) == 0 {
		return ""
	}
	sum := s.hash(text)
	var out strings.Builder
	out.Grow(max(length, fewest))
	if place.LooksLikeKey(text) {
		out.WriteByte('*')
	} else {
		out.WriteByte('_')
	}
	for _, b := range sum[1:min(max(length, fewest), most)] {
		out.WriteByte(letters[int(b)%len(letters)])
	}
	out.WriteString(strings.Repeat("_", max(length-most, 0)))
	return out.String()
}

// numbered is a stand-in for a name that may be one of many generated ones. Names that differ only
// in their digits still do.
func (s *standIns) numbered(name string) string {
	stem := strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
	if stem == name {
		return s.standIn(name)
	}
	return s.standIn(stem+"0") + strconv.FormatUint(binary.LittleEndian.Uint64(s.hash([]byte(name))), 10)
}
