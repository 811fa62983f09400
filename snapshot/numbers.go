package snapshot

import (
	"encoding/binary"
	"math/bits"
)

// numberPadding is how many bytes parseNumbers may look at beyond the last comma.
const numberPadding = 16

// parseNumbers fills values from text[at:], in which every number is followed by a comma. It
// returns where it stopped, and false if something there is not a whole number.
//
// It reads eight bytes at a time and converts up to eight digits with three multiplications.
// Whatever else may come (longer numbers, signs, spaces) goes to parseNumber.
func parseNumbers(text []byte, at int, values []uint64) (int, bool) {
	const zeros, highBits, aboveNine = 0x3030303030303030, 0x8080808080808080, 0x7676767676767676
	for i := range values {
		word := binary.LittleEndian.Uint64(text[at:at+8]) ^ zeros
		if digit := word&0xffff ^ (','^'0')<<8; digit < 10 {
			values[i] = digit
			at += 2
			continue
		}
		// The lowest set bit is in the first byte that is not a digit.
		width := uint(bits.TrailingZeros64((word+aboveNine|word)&highBits)) &^ 7
		end := at + int(width/8)
		if text[end] == '\n' { // Node up to 22 ends each row with one
			end++
		}
		if width == 0 || text[end] != ',' {
			var ok bool
			if values[i], at, ok = parseNumber(text, at); !ok {
				return at, false
			}
			continue
		}
		word <<= (64 - width) & 63
		word = word * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
		word = word * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
		values[i] = word * (1 + 10000<<32) >> 32
		at = end + 1
	}
	return at, true
}

// parseNumber reads one number and its comma. A negative number is one that V8 printed as a
// signed 32-bit value, and is returned as the unsigned one.
func parseNumber(text []byte, at int) (value uint64, end int, ok bool) {
	const mostDigits = 18
	for isSpace(text[at]) {
		at++
	}
	negative := text[at] == '-'
	if negative {
		at++
	}
	start := at
	for ; isDigit(text[at]); at++ {
		value = value*10 + uint64(text[at]-'0')
	}
	digits := at - start
	for isSpace(text[at]) {
		at++
	}
	if digits == 0 || digits > mostDigits || text[at] != ',' || negative && value > 1<<31 {
		return 0, at, false
	}
	if negative {
		value = uint64(uint32(-value))
	}
	return value, at + 1, true
}
