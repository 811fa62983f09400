package builtins

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/heapscope/heapscope/engine/number"
	"github.com/heapscope/heapscope/engine/regex"
	js "github.com/heapscope/heapscope/engine/vm"
)

// This file has the methods of RegExp that serve those of String. Each has a fast path for a plain RegExp,
// which makes no result objects.

func flagsOf(vm *VM, rx Value) Value { return vm.ToString(vm.Get(rx, vm.Key("flags"))) }

func isUnicode(vm *VM, flags Value) bool { return hasFlag(vm, flags, 'u') || hasFlag(vm, flags, 'v') }

// nextResult is exec for a loop over all matches: it steps past an empty one. It also returns the match's text.
func (l *library) nextResult(vm *VM, rx, s Value, unicode bool) (result, matched Value) {
	if result = l.exec(vm, rx, s); result == null {
		return null, undefined
	}
	if matched = vm.ToString(vm.GetIndex(result, 0)); matched.Len() == 0 {
		setLastIndex(vm, rx, advance(vm.Text(s), lastIndex(vm, rx), unicode))
	}
	return result, matched
}

func (l *library) regExpMatch(vm *VM, args Args) Value {
	rx, s := thisObject(vm, args), vm.ToString(args.At(0))
	all := make([]Value, 0, 16)
	if isPlainRegExp(vm, rx) {
		p := patternOf(vm, rx)
		if !p.has(regex.Global) {
			return l.execBuiltin(vm, rx, s)
		}
		setLastIndex(vm, rx, 0)
		for match := l.find(vm, p, s, 0); match != nil; match = l.find(vm, p, s, p.after(vm, s, match)) {
			all = gather(vm, all, vm.Substring(s, match[0], match[1]))
		}
	} else {
		flags := flagsOf(vm, rx)
		if !hasFlag(vm, flags, 'g') {
			return l.exec(vm, rx, s)
		}
		for setLastIndex(vm, rx, 0); ; {
			result, matched := l.nextResult(vm, rx, s, isUnicode(vm, flags))
			if result == null {
				break
			}
			all = gather(vm, all, matched)
		}
	}
	if len(all) == 0 {
		return null
	}
	return vm.NewArray(all...)
}

// The internal slots of the iterator of matchAll.
const (
	matchesRegExp = iota // undefined once it is done
	matchesSubject
	matchesFlags
)

func regExpMatchAll(vm *VM, args Args) Value {
	rx, s := thisObject(vm, args), vm.ToString(args.At(0))
	species, flags := vm.SpeciesConstructor(rx, vm.Intrinsic(RegExpConstructor)), flagsOf(vm, rx)
	matcher := vm.Construct(species, species, rx, flags)
	setLastIndex(vm, matcher, lastIndex(vm, rx))
	return vm.NewObjectOf(js.KindRegExpStringIterator, vm.Intrinsic(matchIteratorPrototype), matcher, s, flags)
}

func (l *library) stepMatches(vm *VM, it Value) (Value, bool) {
	rx, s, flags := it.Internal(matchesRegExp), it.Internal(matchesSubject), it.Internal(matchesFlags)
	if rx == undefined {
		return undefined, false
	}
	var result Value
	global := hasFlag(vm, flags, 'g')
	if global {
		result, _ = l.nextResult(vm, rx, s, isUnicode(vm, flags))
	} else {
		result = l.exec(vm, rx, s)
	}
	if result == null || !global {
		vm.SetInternal(it, matchesRegExp, undefined)
	}
	if result == null {
		return undefined, false
	}
	return result, true
}

func (l *library) regExpReplace(vm *VM, args Args) Value {
	rx, s := thisObject(vm, args), vm.ToString(args.At(0))
	r := l.startReplacement(vm, s, args.At(1))
	if !isPlainRegExp(vm, rx) {
		l.replaceResults(vm, &r, rx, s)
		return l.finishReplacement(vm, &r)
	}
	// The standard finds all matches before it replaces any, but no script can tell.
	var match []int
	p := patternOf(vm, rx)
	if p.has(regex.Global) {
		setLastIndex(vm, rx, 0)
		match = l.find(vm, p, s, 0)
	} else {
		_, match = l.match(vm, rx, s)
	}
	for groups := make([]Value, 0, 16); match != nil; {
		named, next := undefined, p.after(vm, r.subject.Get(), match)
		if !r.literal {
			groups = appendGroups(vm, groups[:0], r.subject.Get(), match)
			named = namedGroups(vm, p, groups)
		}
		if l.replace(vm, &r, match[0], match[1], groups, named); !p.has(regex.Global) {
			break
		}
		match = l.find(vm, p, r.subject.Get(), next)
	}
	return l.finishReplacement(vm, &r)
}

// replaceResults replaces whatever the object's own exec says are matches.
func (l *library) replaceResults(vm *VM, r *replacement, rx, s Value) {
	flags, results := flagsOf(vm, rx), vm.Hold(vm.NewArray())
	if hasFlag(vm, flags, 'g') {
		for setLastIndex(vm, rx, 0); ; {
			result, _ := l.nextResult(vm, rx, s, isUnicode(vm, flags))
			if result == null {
				break
			}
			vm.Push(results.Get(), result)
		}
	} else if result := l.exec(vm, rx, s); result != null {
		vm.Push(results.Get(), result)
	}
	for i := range js.ArrayLength(results.Get()) {
		result := vm.GetIndex(results.Get(), i)
		count := vm.LengthOf(result)
		groups := []Value{vm.ToString(vm.GetIndex(result, 0))}
		start := clampedIndex(vm, vm.Get(result, vm.Names.Index), r.subject.Get().Len(), 0)
		for n := 1; n < count; n++ {
			group := vm.GetIndex(result, n)
			if group != undefined {
				group = vm.ToString(group)
			}
			groups = gather(vm, groups, group)
		}
		l.replace(vm, r, start, start+groups[0].Len(), groups, vm.Get(result, vm.Names.Groups))
	}
}

func (l *library) regExpSearch(vm *VM, args Args) Value {
	rx, s := thisObject(vm, args), vm.ToString(args.At(0))
	if isPlainRegExp(vm, rx) {
		if match := l.find(vm, patternOf(vm, rx), s, 0); match != nil {
			return js.Int(match[0])
		}
		return js.Int(-1)
	}
	previous := vm.Get(rx, vm.Names.LastIndex)
	if !vm.SameValue(previous, js.Int(0)) {
		setLastIndex(vm, rx, 0)
	}
	result := l.exec(vm, rx, s)
	if !vm.SameValue(vm.Get(rx, vm.Names.LastIndex), previous) {
		vm.Set(rx, vm.Names.LastIndex, previous)
	}
	if result == null {
		return js.Int(-1)
	}
	return vm.Get(result, vm.Names.Index)
}

// A separatorFinder looks for a match at from or later. It gives the match's bounds and its captures, or false.
type separatorFinder func(from int) (start, end int, captures []Value, ok bool)

func (l *library) regExpSplit(vm *VM, args Args) Value {
	rx, s, plain := thisObject(vm, args), vm.ToString(args.At(0)), vm.Intrinsic(RegExpConstructor)
	species := vm.SpeciesConstructor(rx, plain)
	if species == plain && isPlainRegExp(vm, rx) && !args.At(1).IsObject() && !patternOf(vm, rx).has(regex.Sticky) {
		p := patternOf(vm, rx)
		return split(vm, s, splitLimit(vm, args.At(1)), p.has(regex.Unicode), func(from int) (int, int, []Value, bool) {
			if match := l.find(vm, p, s, from); match != nil && (match[0] < s.Len() || s.Len() == 0) {
				return match[0], match[1], appendGroups(vm, nil, s, match[2:]), true
			}
			return 0, 0, nil, false
		})
	}
	flags := flagsOf(vm, rx)
	if !hasFlag(vm, flags, 'y') {
		flags = vm.Concat(flags, vm.Character('y'))
	}
	splitter, unicode := vm.Construct(species, species, rx, flags), isUnicode(vm, flags)
	return split(vm, s, splitLimit(vm, args.At(1)), unicode, func(from int) (int, int, []Value, bool) {
		if s.Len() == 0 {
			return 0, 0, nil, l.exec(vm, splitter, s) != null
		}
		for ; from < s.Len(); from = advance(vm.Text(s), from, unicode) {
			setLastIndex(vm, splitter, from)
			if result := l.exec(vm, splitter, s); result != null {
				end := min(lastIndex(vm, splitter), s.Len())
				var captures []Value
				for i, count := 1, vm.LengthOf(result); i < count; i++ {
					captures = gather(vm, captures, vm.GetIndex(result, i))
				}
				return from, end, captures, true
			}
		}
		return 0, 0, nil, false
	})
}

func split(vm *VM, s Value, limit int, unicode bool, find separatorFinder) Value {
	if limit == 0 {
		return vm.NewArray()
	}
	if s.Len() == 0 {
		if _, _, _, ok := find(0); ok {
			return vm.NewArray()
		}
	}
	parts, partStart := make([]Value, 0, 32), 0
	for from := 0; from < s.Len() && len(parts) < limit; {
		start, end, captures, ok := find(from)
		if !ok {
			break
		}
		if end == partStart {
			from = advance(vm.Text(s), start, unicode)
			continue
		}
		parts = gather(vm, parts, vm.Substring(s, partStart, max(start, partStart)))
		for _, capture := range captures {
			parts = gather(vm, parts, capture)
		}
		partStart, from = end, end
	}
	parts = append(parts, vm.Substring(s, partStart, s.Len()))
	return vm.NewArray(parts[:min(limit, len(parts))]...)
}

func regExpEscape(vm *VM, args Args) Value {
	if !args.At(0).IsString() {
		panic(vm.TypeError("%s is not a string", vm.Describe(args.At(0))))
	}
	var out []byte
	for text, i := vm.Text(args.At(0)), 0; i < text.Len(); {
		checkLength(vm, len(out))
		c, size := codePointAt(text, i)
		switch {
		case strings.ContainsRune(`^$\.*+?()[]{}|/`, c):
			out = append(out, '\\', byte(c))
		case c >= '\t' && c <= '\r':
			out = append(out, '\\', "tnvfr"[c-'\t'])
		case i == 0 && isAlphanumeric(c), strings.ContainsRune(",-=<>#&!%:;@~'`\"", c), c <= 0xFF && number.IsSpace(c):
			out = fmt.Appendf(out, `\x%02x`, c)
		case number.IsSpace(c) || utf16.IsSurrogate(c):
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, string(c)...)
		}
		i += size
	}
	return vm.String(string(out))
}
