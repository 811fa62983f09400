package number

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// IsSpace reports whether c is WhiteSpace or a LineTerminator.
func IsSpace(c rune) bool {
	if c < 0x80 {
		return c == ' ' || c >= '\t' && c <= '\r'
	}
	return c == '\ufeff' || c != '\u0085' && unicode.IsSpace(c)
}

// Parse is StringToNumber: the value of the whole text, less surrounding space, or NaN.
func Parse(text string) float64 {
	text = strings.TrimFunc(text, IsSpace)
	if text == "" {
		return 0
	}
	if radix := prefixRadix(text); radix != 0 {
		if digits := text[2:]; digits != "" && countDigits(digits, radix) == len(digits) {
			return integer(digits, radix)
		}
		return math.NaN()
	}
	if f, length := decimalPrefix(text); length == len(text) {
		return f
	}
	return math.NaN()
}

// ParseFloat is the global parseFloat.
func ParseFloat(text string) float64 {
	f, _ := decimalPrefix(strings.TrimLeftFunc(text, IsSpace))
	return f
}

// ParseInt is the global parseInt. A radix of 0 means that none was given.
func ParseInt(text string, radix int) float64 {
	text = strings.TrimLeftFunc(text, IsSpace)
	digits := trimSign(text)
	if (radix == 0 || radix == 16) && prefixRadix(digits) == 16 {
		digits, radix = digits[2:], 16
	} else if radix == 0 {
		radix = 10
	}
	digits = digits[:countDigits(digits, radix)]
	if radix < 2 || radix > 36 || digits == "" {
		return math.NaN()
	}
	if text[0] == '-' {
		return -integer(digits, radix)
	}
	return integer(digits, radix)
}

// ParseBig is StringToBigInt. It returns nil if the text is not an integer.
func ParseBig(text string) *big.Int {
	text = strings.TrimFunc(text, IsSpace)
	if text == "" {
		return new(big.Int)
	}
	digits, radix := trimSign(text), 10
	if prefixed := prefixRadix(text); prefixed != 0 {
		text, digits, radix = text[2:], text[2:], prefixed
	}
	if countDigits(digits, radix) != len(digits) {
		return nil
	}
	n, _ := new(big.Int).SetString(text, radix)
	return n
}

func trimSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// prefixRadix returns the radix that a leading 0x, 0o or 0b names, or 0.
func prefixRadix(text string) int {
	if len(text) >= 2 && text[0] == '0' {
		switch text[1] | 0x20 {
		case 'x':
			return 16
		case 'o':
			return 8
		case 'b':
			return 2
		}
	}
	return 0
}

// Digit returns the value of c as a digit in radix 36, or 36 if it is not one.
func Digit(c rune) int {
	switch {
	case c >= '0' && c <= '9':
		return int(c - '0')
	case c|0x20 >= 'a' && c|0x20 <= 'z':
		return int(c|0x20-'a') + 10
	}
	return 36
}

func countDigits(text string, radix int) int {
	n := 0
	for n < len(text) && Digit(rune(text[n])) < radix {
		n++
	}
	return n
}

func integer(digits string, radix int) float64 {
	if small, err := strconv.ParseUint(digits, radix, 64); err == nil {
		return float64(small)
	}
	const overflows = 1025 // digits, in any radix
	if digits = strings.TrimLeft(digits, "0"); len(digits) >= overflows {
		return math.Inf(1)
	}
	n, _ := new(big.Int).SetString(digits, radix)
	f, _ := n.Float64()
	return f
}

func wholeInRadix(whole float64, radix int) string {
	if whole < 1<<63 {
		return strconv.FormatInt(int64(whole), radix)
	}
	n, _ := big.NewFloat(whole).Int(nil)
	return n.Text(radix)
}

// decimalPrefix reads the longest StrDecimalLiteral at the start of text. If there is none, it gives NaN and 0.
func decimalPrefix(text string) (f float64, length int) {
	length = len(text) - len(trimSign(text))
	if strings.HasPrefix(text[length:], "Infinity") {
		length += len("Infinity")
	} else {
		digits := countDigits(text[length:], 10)
		length += digits
		if strings.HasPrefix(text[length:], ".") {
			decimals := countDigits(text[length+1:], 10)
			length, digits = length+1+decimals, digits+decimals
		}
		if digits == 0 {
			return math.NaN(), 0
		}
		if length < len(text) && text[length]|0x20 == 'e' {
			exponent := trimSign(text[length+1:])
			if n := countDigits(exponent, 10); n > 0 {
				length = len(text) - len(exponent) + n
			}
		}
	}
	f, _ = strconv.ParseFloat(text[:length], 64) // out of range gives the infinity that we want
	return f, length
}
