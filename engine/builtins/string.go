package builtins

import (
	"bytes"
	"math"
	"unicode"
	"unicode/utf16"

	"github.com/heapscope/heapscope/engine/number"
	js "github.com/heapscope/heapscope/engine/vm"
)

func (l *library) installString(vm *VM) {
	defineMethods(vm, defineClass(vm, "String", 1, js.StringPrototype, newString), []method{
		{"fromCharCode", 1, l.stringFromCharCode},
		{"fromCodePoint", 1, l.stringFromCodePoint},
		{"raw", 1, l.stringRaw},
	})
	prototype := vm.Intrinsic(js.StringPrototype)
	valueOf := func(vm *VM, args Args) Value { return thisPrimitive(vm, args, Value.IsString, js.KindStringObject) }
	defineMethods(vm, prototype, []method{
		{"at", 1, stringAt},
		{"charAt", 1, stringCharAt},
		{"charCodeAt", 1, stringCharCodeAt},
		{"codePointAt", 1, stringCodePointAt},
		{"concat", 1, stringConcat},
		{"endsWith", 1, stringEndsWith},
		{"includes", 1, stringIncludes},
		{"indexOf", 1, stringIndexOf},
		{"isWellFormed", 0, stringIsWellFormed},
		{"lastIndexOf", 1, stringLastIndexOf},
		{"localeCompare", 1, l.stringLocaleCompare},
		{"match", 1, l.stringSearcher(vm.Names.SymbolMatch, "")},
		{"matchAll", 1, l.stringSearcher(vm.Names.SymbolMatchAll, "g")},
		{"normalize", 0, stringNormalize},
		{"padEnd", 1, stringPad(false)},
		{"padStart", 1, stringPad(true)},
		{"repeat", 1, stringRepeat},
		{"replace", 2, l.stringReplace(false)},
		{"replaceAll", 2, l.stringReplace(true)},
		{"search", 1, l.stringSearcher(vm.Names.SymbolSearch, "")},
		{"slice", 2, stringSlice},
		{"split", 2, stringSplit},
		{"startsWith", 1, stringStartsWith},
		{"substr", 2, stringSubstr},
		{"substring", 2, stringSubstring},
		{"toLocaleLowerCase", 0, l.stringToLowerCase},
		{"toLocaleUpperCase", 0, l.stringToUpperCase},
		{"toLowerCase", 0, l.stringToLowerCase},
		{"toString", 0, valueOf},
		{"toUpperCase", 0, l.stringToUpperCase},
		{"toWellFormed", 0, stringToWellFormed},
		{"trim", 0, stringTrim(true, true)},
		{"trimEnd", 0, stringTrim(false, true)},
		{"trimStart", 0, stringTrim(true, false)},
		{"valueOf", 0, valueOf},

		{"anchor", 1, markUp("a", "name")}, {"big", 0, markUp("big", "")}, {"blink", 0, markUp("blink", "")},
		{"bold", 0, markUp("b", "")}, {"fixed", 0, markUp("tt", "")}, {"fontcolor", 1, markUp("font", "color")},
		{"fontsize", 1, markUp("font", "size")}, {"italics", 0, markUp("i", "")}, {"link", 1, markUp("a", "href")},
		{"small", 0, markUp("small", "")}, {"strike", 0, markUp("strike", "")}, {"sub", 0, markUp("sub", "")},
		{"sup", 0, markUp("sup", "")},
	})
	defineAlias(vm, prototype, vm.Key("trimLeft"), "trimStart")
	defineAlias(vm, prototype, vm.Key("trimRight"), "trimEnd")
	vm.DefineMethod(prototype, vm.Names.SymbolIterator, 0, func(vm *VM, args Args) Value {
		return vm.NewObjectOf(js.KindStringIterator, vm.Intrinsic(stringIteratorPrototype), thisString(vm, args), js.Int(0))
	})
	vm.DefineNext(newPrototype(vm, stringIteratorPrototype, js.IteratorPrototype, "String Iterator"), js.KindStringIterator, stepString)
}

func newString(vm *VM, args Args) Value {
	s := vm.EmptyString()
	if args.At(0).IsSymbol() && args.NewTarget() == undefined {
		return symbolText(vm, args.At(0))
	} else if args.Len() > 0 {
		s = vm.ToString(args.At(0))
	}
	if args.NewTarget() == undefined {
		return s
	}
	return vm.NewStringObject(prototypeFor(vm, args, js.StringPrototype), s)
}

func requireThis(vm *VM, args Args) Value {
	if args.This().IsNullish() {
		panic(vm.TypeError("String.prototype.%s called on null or undefined", vm.FunctionName(args.Callee())))
	}
	return args.This()
}

func thisString(vm *VM, args Args) Value {
	if s := args.This(); s.IsString() {
		return s
	}
	return vm.ToString(requireThis(vm, args))
}

func (l *library) stringFromCharCode(vm *VM, args Args) Value {
	if args.Len() == 1 {
		return vm.Character(uint16(vm.ToInt32(args.At(0))))
	}
	b := l.builder()
	for _, v := range args.From(0) {
		b.WriteUnit(uint16(vm.ToInt32(v)))
	}
	return l.finish(vm, b)
}

func (l *library) stringFromCodePoint(vm *VM, args Args) Value {
	b := l.builder()
	for _, v := range args.From(0) {
		f := vm.ToNumber(v)
		if f != math.Trunc(f) || f < 0 || f > unicode.MaxRune {
			panic(vm.RangeError("Invalid code point %s", number.Format(f)))
		}
		b.WriteCodePoint(rune(f))
	}
	return l.finish(vm, b)
}

func (l *library) stringRaw(vm *VM, args Args) Value {
	raw, b := vm.ToObject(vm.Get(vm.ToObject(args.At(0)), vm.Names.Raw)), l.builder()
	for i := range vm.LengthOf(raw) {
		if i > 0 && i < args.Len() {
			write(vm, b, vm.ToString(args.At(i)))
		}
		write(vm, b, vm.ToString(vm.GetIndex(raw, i)))
	}
	return l.finish(vm, b)
}

func stringAt(vm *VM, args Args) Value {
	s := thisString(vm, args)
	if i := itemIndex(vm, args.At(0), s.Len()); uint(i) < uint(s.Len()) {
		return vm.Character(unitAt(vm, s, i))
	}
	return undefined
}

func stringCharAt(vm *VM, args Args) Value {
	if s, i := thisString(vm, args), vm.ToInt(args.At(0)); uint(i) < uint(s.Len()) {
		return vm.Character(unitAt(vm, s, i))
	}
	return vm.EmptyString()
}

func stringCharCodeAt(vm *VM, args Args) Value {
	if s, i := thisString(vm, args), vm.ToInt(args.At(0)); uint(i) < uint(s.Len()) {
		return js.Int(int(unitAt(vm, s, i)))
	}
	return js.NaN
}

func stringCodePointAt(vm *VM, args Args) Value {
	if s, i := thisString(vm, args), vm.ToInt(args.At(0)); uint(i) < uint(s.Len()) {
		c, _ := codePointAt(vm.Text(s), i)
		return js.Int(int(c))
	}
	return undefined
}

func stepString(vm *VM, it Value) (Value, bool) {
	s, i := it.Internal(js.IteratorTarget), it.Internal(js.IteratorPosition).Int()
	if i >= s.Len() {
		vm.SetInternal(it, js.IteratorTarget, vm.EmptyString())
		return undefined, false
	}
	size := 1
	if utf16.IsSurrogate(rune(unitAt(vm, s, i))) {
		_, size = codePointAt(vm.Text(s), i)
	}
	vm.SetInternal(it, js.IteratorPosition, js.Int(i+size))
	return vm.Substring(s, i, i+size), true
}

func stringConcat(vm *VM, args Args) Value {
	s := thisString(vm, args)
	for _, v := range args.From(0) {
		s = vm.Concat(s, vm.ToString(v))
	}
	return s
}

// clampedIndex converts a position and holds it to 0…length. It gives fallback for undefined.
func clampedIndex(vm *VM, v Value, length, fallback int) int {
	if v == undefined {
		return fallback
	}
	return max(0, min(vm.ToInt(v), length))
}

func hasAt(vm *VM, s, part Value, at int) bool {
	if at < 0 || at+part.Len() > s.Len() {
		return false
	}
	chars, isLatin1 := js.Latin1(s)
	if wanted, ok := js.Latin1(part); ok && isLatin1 {
		return bytes.HasPrefix(chars[at:], wanted)
	}
	return vm.Text(s).Slice(at, at+part.Len()).Equal(vm.Text(part))
}

// unitAt returns a code unit of a string.
func unitAt(vm *VM, s Value, i int) uint16 {
	if chars, ok := js.Latin1(s); ok {
		return uint16(chars[i])
	}
	return vm.Text(s).At(i)
}

func stringIndexOf(vm *VM, args Args) Value {
	s, part := thisString(vm, args), vm.ToString(args.At(0))
	return js.Int(indexOf(vm, s, part, clampedIndex(vm, args.At(1), s.Len(), 0)))
}

// indexOf returns the first index of part in s that is at least from, or -1.
func indexOf(vm *VM, s, part Value, from int) int {
	chars, isLatin1 := js.Latin1(s)
	if wanted, ok := js.Latin1(part); ok && isLatin1 && from <= len(chars) {
		if i := bytes.Index(chars[from:], wanted); i >= 0 {
			return from + i
		}
		return -1
	}
	return vm.Text(s).Index(vm.Text(part), from)
}

func stringLastIndexOf(vm *VM, args Args) Value {
	s, part := thisString(vm, args), vm.ToString(args.At(0))
	i := s.Len() - part.Len()
	if from := vm.ToNumber(args.At(1)); from < float64(i) {
		i = min(i, int(max(from, 0)))
	}
	if part.Len() > 0 {
		for text, first := vm.Text(s), unitAt(vm, part, 0); i >= 0 && (text.At(i) != first || !hasAt(vm, s, part, i)); i-- {
			vm.CheckInterrupt()
		}
	}
	return js.Int(max(i, -1))
}

// stringAndPart returns the receiver and the first argument of includes, startsWith and endsWith.
func stringAndPart(vm *VM, args Args) (s, part Value) {
	s = thisString(vm, args)
	if isRegExp(vm, args.At(0)) {
		panic(vm.TypeError("First argument to String.prototype.%s must not be a regular expression", vm.FunctionName(args.Callee())))
	}
	return s, vm.ToString(args.At(0))
}

func stringIncludes(vm *VM, args Args) Value {
	s, part := stringAndPart(vm, args)
	return js.Bool(indexOf(vm, s, part, clampedIndex(vm, args.At(1), s.Len(), 0)) >= 0)
}

func stringStartsWith(vm *VM, args Args) Value {
	s, part := stringAndPart(vm, args)
	return js.Bool(hasAt(vm, s, part, clampedIndex(vm, args.At(1), s.Len(), 0)))
}

func stringEndsWith(vm *VM, args Args) Value {
	s, part := stringAndPart(vm, args)
	return js.Bool(hasAt(vm, s, part, clampedIndex(vm, args.At(1), s.Len(), s.Len())-part.Len()))
}

func stringSlice(vm *VM, args Args) Value {
	s := thisString(vm, args)
	start, end := relativeRange(vm, args, 0, s.Len())
	return vm.Substring(s, start, end)
}

func stringSubstring(vm *VM, args Args) Value {
	s := thisString(vm, args)
	a, b := clampedIndex(vm, args.At(0), s.Len(), 0), clampedIndex(vm, args.At(1), s.Len(), s.Len())
	return vm.Substring(s, min(a, b), max(a, b))
}

func stringSubstr(vm *VM, args Args) Value {
	s := thisString(vm, args)
	start := relativeIndex(vm, args.At(0), s.Len(), 0)
	return vm.Substring(s, start, start+clampedIndex(vm, args.At(1), s.Len()-start, s.Len()-start))
}

func stringTrim(atStart, atEnd bool) js.Native {
	return func(vm *VM, args Args) Value {
		s := thisString(vm, args)
		text, start, end := vm.Text(s), 0, s.Len()
		for atStart && start < end && number.IsSpace(rune(text.At(start))) {
			start++
		}
		for atEnd && start < end && number.IsSpace(rune(text.At(end-1))) {
			end--
		}
		return vm.Substring(s, start, end)
	}
}

// repeat returns the first length units of s repeated. As in V8, it is a tree of concatenations, which is
// small until something reads it.
func repeat(vm *VM, s Value, length int) Value {
	vm.CheckStringLength(length)
	result := vm.Substring(s, 0, length%s.Len())
	for count := length / s.Len(); count > 0; count >>= 1 {
		if count&1 == 1 {
			result = vm.Concat(s, result)
		}
		if count > 1 {
			s = vm.Concat(s, s)
		}
	}
	return result
}

func stringRepeat(vm *VM, args Args) Value {
	s, count := thisString(vm, args), vm.ToInteger(args.At(0))
	if count < 0 || !isFinite(count) {
		panic(vm.RangeError("Invalid count value: %s", number.Format(count)))
	}
	if s.Len() == 0 {
		return s
	}
	return repeat(vm, s, s.Len()*int(min(count, js.MaxStringLength+1)))
}

func stringPad(atStart bool) js.Native {
	return func(vm *VM, args Args) Value {
		s := thisString(vm, args)
		missing, filler := vm.ToLength(args.At(0))-s.Len(), vm.Character(' ')
		if missing > 0 && args.At(1) != undefined {
			filler = vm.ToString(args.At(1))
		}
		switch {
		case missing <= 0 || filler.Len() == 0:
			return s
		case atStart:
			return vm.Concat(repeat(vm, filler, missing), s)
		}
		return vm.Concat(s, repeat(vm, filler, missing))
	}
}

// delegate returns the method to which the first argument, such as a RegExp, wants a string method to hand
// over, or undefined.
func delegate(vm *VM, args Args, symbol Key, mustBeGlobal bool) Value {
	requireThis(vm, args)
	pattern := args.At(0)
	if !pattern.IsObject() {
		return undefined
	}
	if mustBeGlobal && isRegExp(vm, pattern) {
		flags := vm.Get(pattern, vm.Key("flags"))
		if flags.IsNullish() || !hasFlag(vm, vm.ToString(flags), 'g') {
			panic(vm.TypeError("%s must be called with a global RegExp", vm.FunctionName(args.Callee())))
		}
	}
	return vm.GetMethod(pattern, symbol)
}

// stringSearcher is match, matchAll or search.
func (l *library) stringSearcher(symbol Key, flags string) js.Native {
	return func(vm *VM, args Args) Value {
		if f := delegate(vm, args, symbol, flags != ""); f != undefined {
			return vm.Callback(f, args.At(0), args.This())
		}
		s := thisString(vm, args)
		return vm.Invoke(l.initRegExp(vm, blankRegExp(vm), args.At(0), constant(vm, flags)), symbol, s)
	}
}

func splitLimit(vm *VM, v Value) int {
	if v == undefined {
		return math.MaxUint32
	}
	return int(vm.ToUint32(v))
}

func stringSplit(vm *VM, args Args) Value {
	if f := delegate(vm, args, vm.Names.SymbolSplit, false); f != undefined {
		return vm.Callback(f, args.At(0), args.This(), args.At(1))
	}
	s, limit := thisString(vm, args), splitLimit(vm, args.At(1))
	separator := vm.ToString(args.At(0))
	switch {
	case limit == 0:
		return vm.NewArray()
	case args.At(0) == undefined:
		return vm.NewArray(s)
	case separator.Len() == 0:
		vm.CheckListLength(min(limit, s.Len()))
		array, items := vm.NewArrayToFill(min(limit, s.Len()))
		for i := range items {
			items[i] = vm.Character(unitAt(vm, s, i))
		}
		return array
	}
	parts := make([]Value, 0, 32)
	for start := 0; start <= s.Len() && len(parts) < limit; {
		end := indexOf(vm, s, separator, start)
		if end < 0 {
			end = s.Len()
		}
		parts, start = gather(vm, parts, vm.Substring(s, start, end)), end+separator.Len()
	}
	return vm.NewArray(parts...)
}

// markUp makes the methods of Annex B that wrap a string in an HTML element.
func markUp(tag, attribute string) js.Native {
	return func(vm *VM, args Args) Value {
		s := thisString(vm, args)
		var b js.Builder
		b.WriteString("<" + tag)
		if attribute != "" {
			b.WriteString(" " + attribute + `="`)
			for text, i := vm.Text(vm.ToString(args.At(0))), 0; i < text.Len(); i++ {
				if text.At(i) == '"' {
					b.WriteString("&quot;")
				} else {
					b.WriteUnit(text.At(i))
				}
			}
			b.WriteUnit('"')
		}
		b.WriteUnit('>')
		write(vm, &b, s)
		b.WriteString("</" + tag + ">")
		return vm.NewString(b.Text())
	}
}
