package builtins

import (
	"fmt"

	"github.com/heapscope/heapscope/engine/regex"
	js "github.com/heapscope/heapscope/engine/vm"
)

// regExps is the state that all regular expressions share.
type regExps struct {
	patterns map[patternKey]*pattern
	units    int                        // in the sources of patterns
	literals [cachedLiterals]literalKey // which pattern is at each index of literalPatterns
	matcher  regex.Matcher
	// lastMatch has the groups of the last successful match, in lastSubject.
	lastMatch []int
}

type patternKey struct {
	source string // Latin-1, or else the numbers of its units
	isWide bool
	flags  regex.Flags
}

// A pattern is shared by all RegExp objects with its source and flags.
type pattern struct {
	source   []uint16
	flags    regex.Flags
	compiled *regex.Regexp // nil until it is needed: most literals in a library never are
}

func (p *pattern) has(flags regex.Flags) bool { return p.flags&flags != 0 }

// patternFor returns the pattern for a source that may be invalid.
func (r *regExps) patternFor(source js.Text, flags regex.Flags) *pattern {
	const maxPatterns, maxUnits = 2048, 1 << 18
	name := source.Latin1
	if source.Wide != nil {
		name = fmt.Append(nil, source.Wide)
	}
	if p := r.patterns[patternKey{string(name), source.Wide != nil, flags}]; p != nil {
		return p
	}
	p := &pattern{source: make([]uint16, source.Len()), flags: flags}
	for i := range p.source {
		p.source[i] = source.At(i)
	}
	if r.units += len(p.source); len(r.patterns) == maxPatterns || r.units > maxUnits {
		r.units = len(p.source)
		clear(r.patterns)
	}
	r.patterns[patternKey{string(name), source.Wide != nil, flags}] = p
	return p
}

const cachedLiterals = 256

// A literalKey is the IDs of the interned source and flags of a literal.
type literalKey struct{ source, flags uint32 }

// newLiteral evaluates a literal. One in a loop makes many objects, which share the cell of their pattern.
func (r *regExps) newLiteral(vm *VM, source, flags Value) Value {
	key := literalKey{vm.Heap.ID(source), vm.Heap.ID(flags)}
	i, cells := int((key.source+31*key.flags)%cachedLiterals), vm.Intrinsic(literalPatterns)
	if r.literals[i] != key {
		vm.SetItem(cells, i, r.patternFor(vm.Text(source), parseFlags(vm, flags)).newCell(vm))
		r.literals[i] = key
	}
	return vm.NewLike(vm.Intrinsic(regExpTemplate), source, cells.Item(i), js.Int(0))
}

func (p *pattern) newCell(vm *VM) Value {
	const compiledBytesPerUnit = 32 // roughly
	return vm.NewExternal(p, compiledBytesPerUnit*len(p.source))
}

func (p *pattern) compile(vm *VM) *regex.Regexp {
	if p.compiled == nil {
		p.compiled = compileOrThrow(vm, p)
	}
	return p.compiled
}

func compileOrThrow(vm *VM, p *pattern) *regex.Regexp {
	compiled, err := regex.Compile(p.source, p.flags)
	if err != nil {
		panic(vm.SyntaxError("%v", err))
	}
	return compiled
}

// find returns the first match at or after start, or nil. It is valid until the next.
func (r *regExps) find(vm *VM, p *pattern, s Value, start int) []int {
	if start > s.Len() {
		return nil
	}
	var match []int
	var err error
	if chars, ok := js.Latin1(s); ok {
		match, err = regex.Find(&r.matcher, p.compile(vm), chars, start)
	} else if text := vm.Text(s); text.Wide == nil {
		match, err = regex.Find(&r.matcher, p.compile(vm), text.Latin1, start)
	} else {
		match, err = regex.Find(&r.matcher, p.compile(vm), text.Wide, start)
	}
	if err != nil {
		panic(vm.RangeError("%v", err))
	}
	if match != nil {
		r.lastMatch = append(r.lastMatch[:0], match...)
		vm.SetIntrinsic(lastSubject, s)
	}
	return match
}

// after returns where to look for the match that follows one.
func (p *pattern) after(vm *VM, s Value, match []int) int {
	if match[0] == match[1] {
		return advance(vm.Text(s), match[1], p.has(regex.Unicode))
	}
	return match[1]
}

// advance is AdvanceStringIndex.
func advance(text js.Text, i int, unicode bool) int {
	if !unicode || i >= text.Len() {
		return i + 1
	}
	_, size := codePointAt(text, i)
	return i + size
}

// appendGroups appends the text of each group of a match, or undefined.
func appendGroups(vm *VM, groups []Value, s Value, match []int) []Value {
	for ; len(match) > 0; match = match[2:] {
		group := undefined
		if match[0] >= 0 {
			group = vm.Substring(s, match[0], match[1])
		}
		groups = append(groups, group)
	}
	return groups
}

// namedGroups returns an object with the values of the groups that have names, or undefined if none has.
func namedGroups(vm *VM, p *pattern, values []Value) Value {
	if p.compiled.Names == nil {
		return undefined
	}
	o := vm.NewObjectOf(js.KindObject, null)
	for i, name := range p.compiled.Names {
		// Groups in different alternatives may share a name.
		if k := vm.TextKey(js.TextOf(name)); name != "" && vm.Peek(o, k) == undefined {
			vm.Define(o, k, values[i], 0)
		}
	}
	return o
}
