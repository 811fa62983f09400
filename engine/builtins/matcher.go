package builtins

import (
	"fmt"
	"slices"

	"github.com/heapscope/heapscope/engine/regex"
	js "github.com/heapscope/heapscope/engine/vm"
)

// regExps is what makes matching cheap: compiled patterns, and subjects in the form that they read.
type regExps struct {
	patterns map[patternKey]*pattern
	subjects [4]cachedSubject // the latest first
	scratch  regex.Text
	poll     func()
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
	const maxPatterns = 2048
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
	if len(r.patterns) == maxPatterns {
		clear(r.patterns)
	}
	r.patterns[patternKey{string(name), source.Wide != nil, flags}] = p
	return p
}

func (p *pattern) compile(vm *VM) *regex.Regexp {
	if p.compiled == nil {
		var err error
		if p.compiled, err = regex.Compile(p.source, p.flags); err != nil {
			panic(vm.SyntaxError("%v", err))
		}
	}
	return p.compiled
}

// A cachedSubject is a flat string that was searched lately, itself or through its slices.
type cachedSubject struct {
	id    uint32
	spent int // how many units of its slices were converted one by one
	ready bool
	text  *regex.Text
}

func setText(to *regex.Text, from js.Text) *regex.Text {
	if from.Wide != nil {
		to.SetUTF16(from.Wide)
	} else {
		to.SetLatin1(from.Latin1)
	}
	return to
}

// subject converts s for matching. A tokenizer searches one long string many times, or ever shorter slices
// of it, so the whole is converted once its slices have cost as much as that would.
func (r *regExps) subject(vm *VM, s Value) regex.Subject {
	const worthCaching = 48
	if s.Len() >= worthCaching {
		flat, offset := vm.Flat(s)
		c := r.cached(vm.Heap.ID(flat))
		if c.spent += s.Len(); !c.ready && c.spent >= flat.Len() {
			c.ready, c.text = true, setText(c.text, vm.Text(flat))
		}
		if c.ready {
			if subject, ok := c.text.Slice(offset, offset+s.Len()); ok {
				return subject
			}
		}
	}
	return setText(&r.scratch, vm.Text(s)).All()
}

// cached moves the entry of a string to the front, in place of the oldest if it has none.
func (r *regExps) cached(id uint32) *cachedSubject {
	all := &r.subjects
	if all[0].id != id {
		i := slices.IndexFunc(all[:], func(c cachedSubject) bool { return c.id == id })
		if i < 0 {
			i = len(all) - 1
			all[i] = cachedSubject{id: id, text: all[i].text}
		}
		entry := all[i]
		copy(all[1:], all[:i])
		all[0] = entry
	}
	return &all[0]
}

// find returns the first match at or after start, or nil. It is valid until the next.
func (r *regExps) find(vm *VM, p *pattern, s Value, subject regex.Subject, start int) []int {
	if start > s.Len() {
		return nil
	}
	match, err := p.compile(vm).Find(subject, start, r.poll)
	if err != nil {
		panic(vm.RangeError("%v", err))
	}
	if match != nil {
		r.lastMatch = append(r.lastMatch[:0], match...)
		vm.SetIntrinsic(lastSubject, s)
	}
	return match
}

// findAll returns the groups of every match, one after another.
func (r *regExps) findAll(vm *VM, p *pattern, s Value, matches []int) []int {
	subject := r.subject(vm, s)
	for match := r.find(vm, p, s, subject, 0); match != nil; {
		matches = append(matches, match...)
		next := match[1]
		if match[0] == next {
			next = advance(vm.Text(s), next, p.has(regex.Unicode))
		}
		match = r.find(vm, p, s, subject, next)
	}
	return matches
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
