// Package number converts between float64 and text as ECMAScript does.
package number

import (
	"bytes"
	"math"
	"strconv"
)

// Format is Number::toString in radix 10: the shortest text that reads back as f.
func Format(f float64) string {
	var buf [32]byte
	return string(Append(buf[:0], f))
}

// Append appends Format(f) to dst.
func Append(dst []byte, f float64) []byte {
	if i := int64(f); float64(i) == f && math.Abs(f) < 1<<53 {
		return strconv.AppendInt(dst, i, 10)
	}
	switch size := math.Abs(f); {
	case f != f:
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	return trimExponent(strconv.AppendFloat(dst, f, 'e', -1, 64))
}

// trimExponent turns Go's e+07 into e+7.
func trimExponent(text []byte) []byte {
	if n := len(text); text[n-4] == 'e' && text[n-2] == '0' {
		return append(text[:n-2], text[n-1])
	}
	return text
}

// Fixed is Number.prototype.toFixed.
func Fixed(f float64, decimals int) string {
	if !(math.Abs(f) < 1e21) {
		return Format(f)
	}
	return sign(f) + string(roundHalfUp(math.Abs(f), 'f', decimals))
}

// Exponential is Number.prototype.toExponential. With decimals of -1 it gives as many as f needs.
func Exponential(f float64, decimals int) string {
	switch {
	case !isFinite(f):
		return Format(f)
	case decimals < 0:
		return sign(f) + string(trimExponent(strconv.AppendFloat(nil, math.Abs(f), 'e', -1, 64)))
	}
	return sign(f) + string(trimExponent(roundHalfUp(math.Abs(f), 'e', decimals)))
}

// Precision is Number.prototype.toPrecision.
func Precision(f float64, digits int) string {
	if !isFinite(f) {
		return Format(f)
	}
	text := roundHalfUp(math.Abs(f), 'e', digits-1)
	exponent, _ := strconv.Atoi(string(text[bytes.IndexByte(text, 'e')+1:]))
	if exponent < -6 || exponent >= digits {
		return sign(f) + string(trimExponent(text))
	}
	return sign(f) + string(roundHalfUp(math.Abs(f), 'f', digits-1-exponent))
}

func isFinite(f float64) bool { return f-f == 0 }

func sign(f float64) string {
	if f < 0 {
		return "-"
	}
	return ""
}

// roundHalfUp is strconv.AppendFloat, except that an exact tie goes up and not to the even digit.
func roundHalfUp(f float64, format byte, decimals int) []byte {
	// No float64 comes within 40 digits of a tie without being one.
	const guard = 40
	mantissa := func(text []byte) []byte { before, _, _ := bytes.Cut(text, []byte("e")); return before }
	rounded := strconv.AppendFloat(nil, f, format, decimals, 64)
	last := len(mantissa(rounded)) - 1
	if rounded[last]%2 != 0 || !bytes.HasSuffix(mantissa(strconv.AppendFloat(nil, f, format, decimals+1, 64)), []byte("5")) {
		return rounded
	}
	exact := mantissa(strconv.AppendFloat(nil, f, format, decimals+guard, 64))
	isTie := string(bytes.TrimRight(exact[len(exact)-guard:], "0")) == "5"
	if isTie && bytes.HasPrefix(exact, rounded[:last+1]) {
		rounded[last]++ // it went down to an even digit, so this cannot carry
	}
	return rounded
}

// Radix is Number.prototype.toString for a radix from 2 to 36. Like V8, it writes as many digits of the
// fraction as tell f from its neighbours.
func Radix(f float64, radix int) string {
	const digitOf = "0123456789abcdefghijklmnopqrstuvwxyz"
	if radix == 10 || !isFinite(f) {
		return Format(f)
	}
	size, base := math.Abs(f), float64(radix)
	whole, fraction := math.Modf(size)
	margin := max((math.Nextafter(size, math.Inf(1))-size)/2, math.SmallestNonzeroFloat64)
	var digits []byte
	for fraction >= margin {
		var digit float64
		digit, fraction = math.Modf(fraction * base)
		margin *= base
		digits = append(digits, byte(digit))
		if (fraction > 0.5 || fraction == 0.5 && byte(digit)%2 == 1) && fraction+margin > 1 {
			for len(digits) > 0 && int(digits[len(digits)-1]) == radix-1 {
				digits = digits[:len(digits)-1]
			}
			if len(digits) == 0 {
				whole++
			} else {
				digits[len(digits)-1]++
			}
			break
		}
	}
	text := sign(f) + wholeInRadix(whole, radix)
	if len(digits) == 0 {
		return text
	}
	for i, digit := range digits {
		digits[i] = digitOf[digit]
	}
	return text + "." + string(digits)
}
