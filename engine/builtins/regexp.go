package builtins

import (
	"strconv"

	"github.com/heapscope/heapscope/engine/regex"
	js "github.com/heapscope/heapscope/engine/vm"
)

// The internal slots of a RegExp. One with the template's hidden class has lastIndex right after them.
const (
	regExpSource = iota
	regExpPattern
	regExpLastIndex
)

func (l *library) installRegExp(vm *VM) {
	l.patterns, l.matcher.Poll = map[patternKey]*pattern{}, vm.CheckInterrupt
	vm.Hooks.CheckRegExp, vm.Hooks.NewRegExp = regex.Check, l.newLiteral
	vm.SetIntrinsic(literalPatterns, vm.NewList(make([]Value, cachedLiterals)))

	prototype := newPrototype(vm, RegExpPrototype, js.ObjectPrototype, "")
	constructor := defineClass(vm, "RegExp", 2, RegExpPrototype, l.newRegExp)
	vm.SetIntrinsic(RegExpConstructor, constructor)
	defineMethods(vm, constructor, []method{{"escape", 1, regExpEscape}})
	defineSpecies(vm, constructor)
	l.defineLastMatch(vm, constructor)

	defineMethods(vm, prototype, []method{
		{"exec", 1, func(vm *VM, args Args) Value {
			return l.execBuiltin(vm, thisOf(vm, args, js.KindRegExp), vm.ToString(args.At(0)))
		}},
		{"compile", 2, l.regExpCompile},
		{"test", 1, l.regExpTest},
		{"toString", 0, regExpToString},
	})
	for i, name := range flagNames() {
		defineGetter(vm, prototype, name, flagGetter(1<<i))
	}
	defineGetter(vm, prototype, "flags", regExpFlags)
	defineGetter(vm, prototype, "source", regExpSourceText)
	n := &vm.Names
	vm.DefineMethod(prototype, n.SymbolMatch, 1, l.regExpMatch)
	vm.DefineMethod(prototype, n.SymbolMatchAll, 1, regExpMatchAll)
	vm.DefineMethod(prototype, n.SymbolReplace, 2, l.regExpReplace)
	vm.DefineMethod(prototype, n.SymbolSearch, 1, l.regExpSearch)
	vm.DefineMethod(prototype, n.SymbolSplit, 2, l.regExpSplit)
	vm.SetIntrinsic(regExpPrototypeAsMade, vm.Fingerprint(prototype))
	iterators := newPrototype(vm, matchIteratorPrototype, js.IteratorPrototype, "RegExp String Iterator")
	vm.DefineNext(iterators, js.KindRegExpStringIterator, l.stepMatches)

	vm.SetIntrinsic(regExpTemplate, allocateRegExp(vm, prototype))
	match := vm.NewArray()
	for _, k := range []Key{n.Index, n.Input, n.Groups} {
		vm.Define(match, k, undefined, 0)
	}
	vm.SetIntrinsic(matchTemplate, match)
	vm.SetIntrinsic(lastSubject, vm.EmptyString())
}

// flagNames returns the properties for the flags, in the order of their bits.
func flagNames() [8]string {
	return [...]string{"hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"}
}

func allocateRegExp(vm *VM, prototype Value) Value {
	rx := vm.NewObjectOf(js.KindRegExp, prototype, vm.EmptyString(), undefined)
	vm.Define(rx, vm.Names.LastIndex, js.Int(0), js.DontEnum|js.DontDelete)
	return rx
}

func blankRegExp(vm *VM) Value {
	return vm.NewLike(vm.Intrinsic(regExpTemplate), vm.EmptyString(), undefined, js.Int(0))
}

func patternOf(vm *VM, rx Value) *pattern {
	vm.Use(rx)
	return vm.External(rx.Internal(regExpPattern)).(*pattern)
}

// RegExpFlags returns the flags that a RegExp was made with. Its source is internal slot 0.
func RegExpFlags(vm *VM, rx Value) string { return patternOf(vm, rx).flags.String() }

func hasTemplateShape(vm *VM, rx Value) bool {
	return rx.Shape() == vm.Intrinsic(regExpTemplate).Shape()
}

// isPlainRegExp reports whether the object's exec and flags are the built-in ones, and its lastIndex an integer.
func isPlainRegExp(vm *VM, o Value) bool {
	return hasTemplateShape(vm, o) && o.Internal(regExpLastIndex).IsInt() &&
		vm.Unchanged(vm.Intrinsic(RegExpPrototype), vm.Intrinsic(regExpPrototypeAsMade))
}

func lastIndex(vm *VM, rx Value) int {
	if hasTemplateShape(vm, rx) {
		return vm.ToLength(rx.Internal(regExpLastIndex))
	}
	return vm.ToLength(vm.Get(rx, vm.Names.LastIndex))
}

func setLastIndex(vm *VM, rx Value, i int) {
	if hasTemplateShape(vm, rx) {
		vm.SetInternal(rx, regExpLastIndex, js.Int(i))
	} else {
		vm.Set(rx, vm.Names.LastIndex, js.Int(i))
	}
}

func parseFlags(vm *VM, text Value) regex.Flags {
	flags, err := regex.ParseFlags(vm.GoString(text))
	if err != nil {
		panic(vm.SyntaxError("%v", err))
	}
	return flags
}

func hasFlag(vm *VM, flags Value, letter byte) bool {
	return indexOf(vm, flags, vm.Character(uint16(letter)), 0) >= 0
}

func isRegExp(vm *VM, v Value) bool {
	if !v.IsObject() {
		return false
	}
	if flag := vm.Get(v, vm.Names.SymbolMatch); flag != undefined {
		return vm.ToBoolean(flag)
	}
	return v.Is(js.KindRegExp)
}

func (l *library) newRegExp(vm *VM, args Args) Value {
	source, flags := args.At(0), args.At(1)
	actsAsRegExp := isRegExp(vm, source)
	if actsAsRegExp && args.NewTarget() == undefined && flags == undefined && vm.Get(source, vm.Names.Constructor) == args.Callee() {
		return source
	}
	switch {
	case source.Is(js.KindRegExp):
		if flags == undefined {
			flags = vm.String(RegExpFlags(vm, source))
		}
		source = source.Internal(regExpSource)
	case actsAsRegExp:
		if source = vm.Get(source, vm.Key("source")); flags == undefined {
			flags = vm.Get(args.At(0), vm.Key("flags"))
		}
	}
	return l.initRegExp(vm, allocateRegExp(vm, prototypeFor(vm, args, RegExpPrototype)), source, flags)
}

// initRegExp is RegExpInitialize.
func (l *library) initRegExp(vm *VM, rx, source, flags Value) Value {
	text := func(v Value) Value {
		if v == undefined {
			return vm.EmptyString()
		}
		return vm.ToString(v)
	}
	source = text(source)
	p := l.patternFor(vm.Text(source), parseFlags(vm, text(flags)))
	p.compile(vm)
	vm.SetInternal(rx, regExpSource, source)
	vm.SetInternal(rx, regExpPattern, p.newCell(vm))
	setLastIndex(vm, rx, 0)
	return rx
}

func (l *library) regExpCompile(vm *VM, args Args) Value {
	rx, source, flags := thisOf(vm, args, js.KindRegExp), args.At(0), args.At(1)
	if source.Is(js.KindRegExp) {
		if flags != undefined {
			panic(vm.TypeError("Cannot supply flags when constructing one RegExp from another"))
		}
		source, flags = source.Internal(regExpSource), vm.String(RegExpFlags(vm, source))
	}
	return l.initRegExp(vm, rx, source, flags)
}

func flagGetter(flag regex.Flags) js.Native {
	return func(vm *VM, args Args) Value {
		if args.This() == vm.Intrinsic(RegExpPrototype) {
			return undefined
		}
		return js.Bool(patternOf(vm, thisOf(vm, args, js.KindRegExp)).has(flag))
	}
}

func regExpFlags(vm *VM, args Args) Value {
	rx := thisObject(vm, args)
	if isPlainRegExp(vm, rx) {
		return vm.String(RegExpFlags(vm, rx))
	}
	var flags regex.Flags
	for i, name := range flagNames() {
		if vm.ToBoolean(vm.Get(rx, vm.Key(name))) {
			flags |= 1 << i
		}
	}
	return vm.String(flags.String())
}

// regExpSourceText escapes the source so that it could stand between slashes.
func regExpSourceText(vm *VM, args Args) Value {
	if args.This() == vm.Intrinsic(RegExpPrototype) || thisOf(vm, args, js.KindRegExp).Internal(regExpSource).Len() == 0 {
		return constant(vm, "(?:)")
	}
	var b js.Builder
	escaped, inClass := false, false
	for _, c := range patternOf(vm, args.This()).source {
		isLineEnd := c == '\n' || c == '\r' || c == '\u2028' || c == '\u2029'
		if !escaped && (isLineEnd || c == '/' && !inClass) {
			b.WriteUnit('\\')
		}
		if isLineEnd {
			quoted := strconv.QuoteRuneToASCII(rune(c))
			b.WriteString(quoted[len(`'\`) : len(quoted)-1])
		} else {
			b.WriteUnit(c)
		}
		if !escaped && (c == '[' || c == ']') {
			inClass = c == '['
		}
		escaped = !escaped && c == '\\'
	}
	return vm.NewString(b.Text())
}

func regExpToString(vm *VM, args Args) Value {
	rx, slash := thisObject(vm, args), vm.Character('/')
	source := vm.ToString(vm.Get(rx, vm.Key("source")))
	return vm.Concat(vm.Concat(slash, source), vm.Concat(slash, vm.ToString(vm.Get(rx, vm.Key("flags")))))
}

// match is RegExpBuiltinExec up to the making of its result.
func (l *library) match(vm *VM, rx, s Value) (*pattern, []int) {
	start := lastIndex(vm, rx)
	p := patternOf(vm, rx)
	if !p.has(regex.Global | regex.Sticky) {
		return p, l.find(vm, p, s, 0)
	}
	match := l.find(vm, p, s, start)
	if match == nil {
		setLastIndex(vm, rx, 0)
	} else {
		setLastIndex(vm, rx, match[1])
	}
	return p, match
}

func (l *library) execBuiltin(vm *VM, rx, s Value) Value {
	p, match := l.match(vm, rx, s)
	if match == nil {
		return null
	}
	groups := appendGroups(vm, make([]Value, 0, 16), s, match)
	result := vm.NewLike(vm.Intrinsic(matchTemplate), js.Int(0), js.Int(match[0]), s, namedGroups(vm, p, groups))
	vm.SetElements(result, groups)
	if p.has(regex.HasIndices) {
		for i, group := range groups {
			if group != undefined {
				groups[i] = vm.NewArray(js.Int(match[2*i]), js.Int(match[2*i+1]))
			}
		}
		indices := vm.NewArray(groups...)
		vm.Define(indices, vm.Names.Groups, namedGroups(vm, p, groups), 0)
		vm.Define(result, vm.Key("indices"), indices, 0)
	}
	return result
}

// exec is RegExpExec.
func (l *library) exec(vm *VM, rx, s Value) Value {
	if isPlainRegExp(vm, rx) {
		return l.execBuiltin(vm, rx, s)
	}
	vm.CheckInterrupt()
	f := vm.Get(rx, vm.Key("exec"))
	if !f.IsCallable() && rx.Is(js.KindRegExp) {
		return l.execBuiltin(vm, rx, s)
	}
	result := vm.Call(f, rx, s)
	if result != null && !result.IsObject() {
		panic(vm.TypeError("%s is not an object or null", vm.Describe(result)))
	}
	return result
}

func (l *library) regExpTest(vm *VM, args Args) Value {
	rx, s := thisObject(vm, args), vm.ToString(args.At(0))
	if isPlainRegExp(vm, rx) {
		_, match := l.match(vm, rx, s)
		return js.Bool(match != nil)
	}
	return js.Bool(l.exec(vm, rx, s) != null)
}

// defineLastMatch adds RegExp.$1 and its kin, which are no part of the standard but which old code reads.
func (l *library) defineLastMatch(vm *VM, constructor Value) {
	l.lastMatch = []int{0, 0}
	define := func(bounds func(length int) (start, end int), names ...string) {
		for _, name := range names {
			vm.DefineAccessor(constructor, vm.Key(name), func(vm *VM, _ Args) Value {
				s := vm.Intrinsic(lastSubject)
				start, end := bounds(s.Len())
				return vm.Substring(s, max(start, 0), max(end, 0))
			}, func(*VM, Args) Value { return undefined })
		}
	}
	group := func(i int) (start, end int) {
		if 2*i < len(l.lastMatch) {
			return l.lastMatch[2*i], l.lastMatch[2*i+1]
		}
		return 0, 0
	}
	define(func(length int) (int, int) { return 0, length }, "input", "$_")
	define(func(int) (int, int) { return group(0) }, "lastMatch", "$&")
	define(func(int) (int, int) { return group(max(1, len(l.lastMatch)/2-1)) }, "lastParen", "$+")
	define(func(int) (int, int) { return 0, l.lastMatch[0] }, "leftContext", "$`")
	define(func(length int) (int, int) { return l.lastMatch[1], length }, "rightContext", "$'")
	for i := 1; i <= 9; i++ {
		define(func(int) (int, int) { return group(i) }, "$"+strconv.Itoa(i))
	}
}
