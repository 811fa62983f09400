package snapshot

import (
	"encoding/binary"
	"math/bits"
)

// numberPadding is how many bytes a parser may look at beyond the last comma.
const numberPadding = 32

// A word is eight bytes of text, the first one lowest. These have one value in every byte.
const (
	zeros     = 0x3030303030303030
	digitBits = 0x1010101010101010 // set in a digit, clear in a comma and in white space
	highBits  = 0x8080808080808080
	aboveNine = 0x7676767676767676 // carries into the high bit
)

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8 : at+8]) }

// numberLength returns how many bytes of a word come before a separator. The next number cannot be
// read until this is known, so it leaves the check that they are digits for later.
func numberLength(word uint64) int { return bits.TrailingZeros64(^word&digitBits) >> 3 }

// alignDigits returns the values of a word's first digits, at its end. length must be from 1 to 8.
func alignDigits(word uint64, length int) uint64 { return (word ^ zeros) << (-length * 8 & 63) }

// nonDigits is 0 if an aligned word has only digits.
func nonDigits(aligned uint64) uint64 { return (aligned + aboveNine | aligned) & highBits }

// valueOf converts eight digits with three multiplications.
func valueOf(aligned uint64) uint64 {
	pairs := aligned * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
	fours := pairs * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
	return fours * (1 + 10000<<32) >> 32
}

// singleDigit returns the number that a word starts with if that is one digit and a comma, and
// otherwise something above 9.
func singleDigit(word uint64) uint64 { return word&0xffff ^ (','<<8 | '0') }

// parseNumbers fills values from text[at:], in which every number is followed by a comma. It
// returns where it stopped, and false if something there is not a whole number. What is not up to
// eight plain digits (longer numbers, signs, spaces) goes to parseNumber.
func parseNumbers(text []byte, at int, values []uint64) (int, bool) {
	for i := range values {
		word := wordAt(text, at)
		if digit := singleDigit(word); digit < 10 {
			values[i] = digit
			at += 2
			continue
		}
		length := numberLength(word)
		end, aligned := at+length, alignDigits(word, length)
		if text[end] == '\n' { // Node up to 22 ends each row with one
			end++
		}
		if length == 0 || text[end] != ',' || nonDigits(aligned) != 0 {
			var ok bool
			if values[i], at, ok = parseNumber(text, at); !ok {
				return at, false
			}
			continue
		}
		values[i], at = valueOf(aligned), end+1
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
