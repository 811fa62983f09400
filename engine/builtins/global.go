package builtins

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/heapscope/heapscope/engine/number"
	js "github.com/heapscope/heapscope/engine/vm"
)

const (
	uriMarks    = "-_.!~*'()"
	uriReserved = ";/?:@&=+$,#"
)

func installGlobals(vm *VM) {
	defineGlobal(vm, "globalThis", vm.Global())
	defineConstants(vm, vm.Global(), []namedNumber{{"Infinity", math.Inf(1)}, {"NaN", math.NaN()}})
	vm.Define(vm.Global(), vm.Key("undefined"), undefined, js.Fixed)
	defineMethods(vm, vm.Global(), []method{
		{"decodeURI", 1, decodeURI(uriReserved)},
		{"decodeURIComponent", 1, decodeURI("")},
		{"encodeURI", 1, encodeURI(uriMarks + uriReserved)},
		{"encodeURIComponent", 1, encodeURI(uriMarks)},
		{"escape", 1, escape},
		{"unescape", 1, unescape},
		{"isFinite", 1, func(vm *VM, args Args) Value { return js.Bool(isFinite(vm.ToNumber(args.At(0)))) }},
		{"isNaN", 1, func(vm *VM, args Args) Value { return js.Bool(math.IsNaN(vm.ToNumber(args.At(0)))) }},
	})
}

func isAlphanumeric(c rune) bool { return number.Digit(c) < 36 }

func malformedURI(vm *VM) js.Thrown { return vm.Errorf(js.URIErrorPrototype, "URI malformed") }

func encodeURI(unescaped string) js.Native {
	return func(vm *VM, args Args) Value {
		const hex = "0123456789ABCDEF"
		text := vm.Text(vm.ToString(args.At(0)))
		if loneSurrogate(text, 0) < text.Len() {
			panic(malformedURI(vm))
		}
		out := make([]byte, 0, text.Len()+16)
		for _, c := range []byte(text.String()) {
			if checkLength(vm, len(out)); isAlphanumeric(rune(c)) || strings.IndexByte(unescaped, c) >= 0 {
				out = append(out, c)
			} else {
				out = append(out, '%', hex[c>>4], hex[c&15])
			}
		}
		return vm.NewString(js.Text{Latin1: out})
	}
}

// hexAt reads a number of so many hexadecimal digits, or gives -1.
func hexAt(text js.Text, at, digits int) int {
	if at+digits > text.Len() {
		return -1
	}
	n := 0
	for i := range digits {
		digit := number.Digit(rune(text.At(at + i)))
		if digit >= 16 {
			return -1
		}
		n = n<<4 | digit
	}
	return n
}

func decodeURI(kept string) js.Native {
	return func(vm *VM, args Args) Value {
		text := vm.Text(vm.ToString(args.At(0)))
		var b js.Builder
		for i := 0; i < text.Len(); {
			if text.At(i) != '%' {
				b.WriteUnit(text.At(i))
				i++
				continue
			}
			encoded := make([]byte, 0, utf8.UTFMax)
			for ; !utf8.FullRune(encoded); i += len("%00") {
				octet := hexAt(text, i+1, 2)
				if octet < 0 || text.At(i) != '%' {
					panic(malformedURI(vm))
				}
				encoded = append(encoded, byte(octet))
			}
			switch c, _ := utf8.DecodeRune(encoded); {
			case !utf8.Valid(encoded):
				panic(malformedURI(vm))
			case strings.ContainsRune(kept, c):
				b.WriteText(text.Slice(i-len("%00"), i))
			default:
				b.WriteCodePoint(c)
			}
		}
		return vm.NewString(b.Text())
	}
}

func escape(vm *VM, args Args) Value {
	text := vm.Text(vm.ToString(args.At(0)))
	var out []byte
	for i := range text.Len() {
		checkLength(vm, len(out))
		switch c := rune(text.At(i)); {
		case isAlphanumeric(c) || strings.ContainsRune("@*_+-./", c):
			out = append(out, byte(c))
		case c <= 0xFF:
			out = fmt.Appendf(out, "%%%02X", c)
		default:
			out = fmt.Appendf(out, "%%u%04X", c)
		}
	}
	return vm.NewString(js.Text{Latin1: out})
}

func unescape(vm *VM, args Args) Value {
	text := vm.Text(vm.ToString(args.At(0)))
	var b js.Builder
	for i := 0; i < text.Len(); i++ {
		c := text.At(i)
		if c == '%' {
			if unit := hexAt(text, i+2, 4); unit >= 0 && text.At(i+1) == 'u' {
				c, i = uint16(unit), i+len("u0000")
			} else if unit := hexAt(text, i+1, 2); unit >= 0 {
				c, i = uint16(unit), i+len("00")
			}
		}
		b.WriteUnit(c)
	}
	return vm.NewString(b.Text())
}
