package builtins

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/heapscope/heapscope/engine/number"
	js "github.com/heapscope/heapscope/engine/vm"
)

type jsonWriter struct {
	vm       *VM
	out      *js.Builder
	replacer Value // a function, or undefined
	allowed  []Key // the only keys to write, if not nil
	gap      js.Text
	open     []Value // the objects that are being written
}

func (l *library) jsonStringify(vm *VM, args Args) Value {
	w := jsonWriter{vm: vm, open: make([]Value, 0, 16)}
	holder, key := undefined, vm.Key("")
	if replacer := args.At(1); replacer.IsCallable() {
		w.replacer, holder = replacer, vm.NewObject()
		vm.Define(holder, key, args.At(0), 0)
	} else if vm.IsArray(replacer) {
		w.allowed = allowedKeys(vm, replacer)
	}
	switch space := unwrap(vm, args.At(2)); {
	case space.IsNumber():
		w.gap = js.TextOf(strings.Repeat(" ", clampedIndex(vm, space, 10, 0)))
	case space.IsString():
		w.gap = vm.Text(space).Slice(0, min(space.Len(), 10))
	}
	v := w.prepare(holder, key, args.At(0))
	if v == undefined {
		return undefined
	}
	w.out = l.builder()
	w.value(v)
	return l.finish(vm, w.out)
}

func allowedKeys(vm *VM, list Value) []Key {
	keys, seen := []Key{}, map[Key]bool{}
	for i := range vm.LengthOf(list) {
		vm.CheckInterrupt()
		if v := vm.GetIndex(list, i); v.IsString() || v.IsNumber() || v.Is(js.KindStringObject) || v.Is(js.KindNumberObject) {
			if k := vm.ToKey(vm.ToString(v)); !seen[k] {
				keys, seen[k] = append(keys, k), true
			}
		}
	}
	return keys
}

// unwrap converts the wrapper of a primitive as JSON does.
func unwrap(vm *VM, v Value) Value {
	if v.IsCell() {
		switch v.Kind() {
		case js.KindNumberObject:
			return js.Number(vm.ToNumber(v))
		case js.KindStringObject:
			return vm.ToString(v)
		case js.KindBooleanObject, js.KindBigIntObject:
			return v.Internal(0)
		}
	}
	return v
}

// prepare returns what to write for a property's value, or undefined for nothing.
func (w *jsonWriter) prepare(holder Value, k Key, v Value) Value {
	vm := w.vm
	if v.IsObject() || v.IsBigInt() {
		if toJSON := vm.Get(v, vm.Names.ToJSON); toJSON.IsCallable() {
			v = vm.Call(toJSON, v, vm.KeyValue(k))
		}
	}
	if w.replacer != undefined {
		v = vm.Call(w.replacer, holder, vm.KeyValue(k), v)
	}
	if v.IsCallable() || v.IsSymbol() {
		return undefined
	}
	return unwrap(vm, v)
}

func (w *jsonWriter) value(v Value) {
	switch {
	case v.IsString():
		w.quote(v)
	case v.IsNumber() && isFinite(v.Float()):
		var digits [32]byte
		w.out.WriteText(js.Text{Latin1: number.Append(digits[:0], v.Float())})
	case v == js.True:
		w.out.WriteString("true")
	case v == js.False:
		w.out.WriteString("false")
	case !v.IsCell():
		w.out.WriteString("null")
	case v.IsBigInt():
		panic(w.vm.TypeError("Do not know how to serialize a BigInt"))
	case w.vm.IsArray(v):
		w.array(v)
	default:
		w.object(v)
	}
}

func (w *jsonWriter) enter(o Value, bracket uint16) {
	if slices.Contains(w.open, o) {
		panic(w.vm.TypeError("Converting circular structure to JSON"))
	}
	w.vm.Descend()
	w.open = append(w.open, o)
	w.out.WriteUnit(bracket)
}

func (w *jsonWriter) leave(members int, bracket uint16) {
	w.vm.Ascend()
	if w.open = w.open[:len(w.open)-1]; members > 0 {
		w.newLine()
	}
	w.out.WriteUnit(bracket)
}

// startMember writes what comes before a member that follows so many others.
func (w *jsonWriter) startMember(others int) {
	checkLength(w.vm, w.out.Len())
	if others > 0 {
		w.out.WriteUnit(',')
	}
	w.newLine()
}

func (w *jsonWriter) newLine() {
	if w.gap.Len() > 0 {
		w.out.WriteUnit('\n')
		for range w.open {
			w.out.WriteText(w.gap)
		}
	}
}

func (w *jsonWriter) array(o Value) {
	w.enter(o, '[')
	length := w.vm.LengthOf(o)
	for i := range length {
		w.startMember(i)
		w.value(w.prepare(o, w.vm.IntKey(i), w.vm.GetIndex(o, i)))
	}
	w.leave(length, ']')
}

func (w *jsonWriter) object(o Value) {
	w.enter(o, '{')
	keys, members := w.allowed, 0
	if keys == nil {
		keys = w.vm.EnumerableKeys(o)
	}
	for _, k := range keys {
		if v := w.prepare(o, k, w.vm.Get(o, k)); v != undefined {
			w.startMember(members)
			w.quote(w.vm.KeyValue(k))
			if w.out.WriteUnit(':'); w.gap.Len() > 0 {
				w.out.WriteUnit(' ')
			}
			w.value(v)
			members++
		}
	}
	w.leave(members, '}')
}

func (w *jsonWriter) quote(s Value) {
	text := w.vm.Text(s)
	w.out.WriteUnit('"')
	for {
		checkLength(w.vm, w.out.Len())
		plain := plainPrefix(text.Latin1) + plainPrefix(text.Wide)
		if w.out.WriteText(text.Slice(0, plain)); plain == text.Len() {
			break
		}
		c, size := codePointAt(text, plain)
		if i := strings.IndexRune("\"\\\b\f\n\r\t", c); i >= 0 {
			w.out.WriteUnit('\\')
			w.out.WriteUnit(uint16(`"\bfnrt`[i]))
		} else if size == 2 {
			w.out.WriteCodePoint(c)
		} else {
			w.out.WriteString(fmt.Sprintf(`\u%04x`, c))
		}
		text = text.Slice(plain+size, text.Len())
	}
	w.out.WriteUnit('"')
}

// plainPrefix counts the leading units that surely need no escape.
func plainPrefix[Unit byte | uint16](units []Unit) int {
	for i, c := range units {
		if c < ' ' || c == '"' || c == '\\' || utf16.IsSurrogate(rune(c)) {
			return i
		}
	}
	return len(units)
}
