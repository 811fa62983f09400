package host

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/heapscope/heapscope/engine/builtins"
	js "github.com/heapscope/heapscope/engine/vm"
)

// bytesOf returns the bytes of a typed array or DataView in place.
func bytesOf(vm *js.VM, view js.Value) []byte {
	if !js.IsTypedArray(view) && !view.Is(js.KindDataView) {
		panic(vm.TypeError("%s is not a typed array", vm.Describe(view)))
	}
	vm.Use(view)
	data, _ := js.ViewBytes(view)
	return data
}

// encode(string, encoding) returns an ArrayBuffer. The encodings are those of Buffer, by their usual names.
func encode(vm *js.VM, args js.Args) js.Value {
	return newBuffer(vm, toBytes(vm.Text(vm.ToString(args.At(0))), text(vm, args, 1)))
}

func newBuffer(vm *js.VM, data []byte) js.Value {
	buffer := vm.NewBuffer(vm.Intrinsic(builtins.ArrayBufferPrototype), len(data), js.Undefined)
	copy(js.BufferBytes(buffer), data)
	return buffer
}

func toBytes(t js.Text, encoding string) (data []byte) {
	switch encoding {
	case "latin1", "ascii":
		for i := range t.Len() {
			data = append(data, byte(t.At(i)))
		}
	case "utf16le":
		for i := range t.Len() {
			data = binary.LittleEndian.AppendUint16(data, t.At(i))
		}
	case "hex":
		data, _ = hex.DecodeString(t.String()) // Like Node, keep what came before a fault.
	case "base64", "base64url":
		digits, _, _ := strings.Cut(t.String(), "=")
		digits = strings.Map(base64Digit, digits)
		if len(digits)%4 == 1 {
			digits = digits[:len(digits)-1]
		}
		data, _ = base64.RawStdEncoding.DecodeString(digits)
	default:
		data = []byte(t.String())
	}
	return data
}

// base64Digit accepts both alphabets and drops all else, as Buffer.from does.
func base64Digit(c rune) rune {
	switch {
	case c == '-':
		return '+'
	case c == '_':
		return '/'
	case c == '+', '/' <= c && c <= '9', 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		return c
	}
	return -1
}

// decode(view, encoding, fatal) returns a string, or undefined for malformed UTF-8 if that is fatal.
func decode(vm *js.VM, args js.Args) js.Value {
	encoding := text(vm, args, 1)
	data := bytesOf(vm, args.At(0))
	switch encoding {
	case "latin1":
		return vm.NewString(js.Text{Latin1: data})
	case "windows1252":
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	case "ascii":
		data = bytes.Clone(data)
		for i := range data {
			data[i] &= 0x7f
		}
		return vm.NewString(js.Text{Latin1: data})
	case "utf16le":
		var b js.Builder
		for ; len(data) >= 2; data = data[2:] {
			b.WriteUnit(binary.LittleEndian.Uint16(data))
		}
		return vm.NewString(b.Text())
	case "hex":
		return vm.String(hex.EncodeToString(data))
	case "base64":
		return vm.String(base64.StdEncoding.EncodeToString(data))
	case "base64url":
		return vm.String(base64.RawURLEncoding.EncodeToString(data))
	}
	if !utf8.Valid(data) {
		if args.At(2) == js.True {
			return js.Undefined
		}
		data, _ = unicode.UTF8.NewDecoder().Bytes(data) // It replaces what is malformed, as the web does.
	}
	return vm.String(string(data))
}
