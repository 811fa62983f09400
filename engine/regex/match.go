package regex

import (
	"bytes"
	"errors"
	"slices"

	"github.com/dlclark/regexp2/v2/syntax"
)

// Unit is what a text is made of: Latin-1 characters or UTF-16 code units.
type Unit interface{ byte | uint16 }

// ErrTooComplex ends a match that needs too much memory for backtracking.
var ErrTooComplex = errors.New("regular expression is too complex for its input")

const (
	maxChoices   = 16 << 20 // about 200 MB
	keptChoices  = 64 << 10
	pollInterval = 256

	noMatch    = -1
	tooComplex = -2
)

// Matcher is the working memory of searches. It is not safe for concurrent use.
type Matcher struct {
	// Poll is called now and then, and may panic to end a search that takes long.
	Poll func()

	registers []int
	choices   []choice
	steps     int
}

// A choice is a point to come back to. A negative pc stands for the register ^pc, which is to be set to at.
type choice struct {
	pc, at int32
	// limit is how far a loop over a class can go on: a position for a greedy one, and a count for a lazy one.
	// It is notALoop for a fork.
	limit int32
}

const notALoop = -1

// Find returns the first match that starts at or after start, or nil. A match has the start and end of each
// group, or -1 twice, and is valid until the next call. The text must be shorter than 2^31.
func Find[U Unit](m *Matcher, re *Regexp, text []U, start int) ([]int, error) {
	if re.Flags&Unicode != 0 && splitsPair(text, start) {
		start--
	}
	last := len(text) - re.minLength
	if re.Flags&Sticky != 0 {
		last = min(last, start)
	} else if re.laterStarts == (unitSet{}) {
		last = min(last, 0)
	}
	if !re.program[0].first.has(memberAt(text, start)) {
		start = nextStart(re, text, start+1, last)
	}
	if start > last {
		return nil, nil
	}
	m.registers, m.choices = slices.Grow(m.registers[:0], re.registers)[:re.registers], m.choices[:0]
	for i := range m.registers {
		m.registers[i] = -1
	}
	end := run(m, re, text, 0, start)
	for end == noMatch && start < last {
		if re.leadingRun != nil {
			start, _ = span(re.leadingRun, text, start, unbounded)
		}
		if start = nextStart(re, text, start+1, last); start <= last {
			end = run(m, re, text, 0, start)
		}
	}
	if cap(m.choices) > keptChoices {
		m.choices = nil
	}
	switch end {
	case noMatch:
		return nil, nil
	case tooComplex:
		return nil, ErrTooComplex
	}
	m.registers[0], m.registers[1] = start, end
	return m.registers[:2*re.Groups], nil
}

// nextStart returns the first position from at to last where a match may start, or one beyond last.
func nextStart[U Unit](re *Regexp, text []U, at, last int) int {
	if at > last {
		return at
	}
	if re.onlyStart == endOfText {
		return len(text)
	}
	if latin1, ok := any(text).([]byte); ok && uint(re.onlyStart) < otherUnits {
		if i := bytes.IndexByte(latin1[at:], byte(re.onlyStart)); i >= 0 {
			return at + i
		}
		return last + 1
	}
	for i, unit := range text[at:] {
		if re.laterStarts.has(min(uint(unit), otherUnits)) && (unit < 0x80 || re.Flags&Unicode == 0 || !splitsPair(text, at+i)) {
			return at + i
		}
	}
	if re.laterStarts.has(endOfText) {
		return len(text)
	}
	return last + 1
}

func (m *Matcher) step() {
	if m.steps++; m.steps%pollInterval == 0 {
		m.Poll()
	}
}

func (m *Matcher) push(pc, at, limit int) {
	m.choices = append(m.choices, choice{int32(pc), int32(at), int32(limit)})
}

func (m *Matcher) set(register int32, value int) {
	m.push(int(^register), m.registers[register], notALoop)
	m.registers[register] = value
}

// run returns where a match from an instruction and a position ends, or noMatch or tooComplex. After noMatch the
// registers and choices are as they were.
func run[U Unit](m *Matcher, re *Regexp, text []U, pc, at int) int {
	program, base := re.program, len(m.choices)
	for {
		in, holds := &program[pc], true
		pc++
		switch in.op {
		case opMatch:
			return at
		case opFail:
			holds = false
		case opText:
			holds = hasPrefix(text[at:], in.text)
			at += len(in.text)
		case opClass:
			size := 1
			if member := memberAt(text, at); member == otherUnits {
				size = sizeIn(in.class, text, at)
				holds = size > 0
			} else {
				holds = in.class.units.has(member)
			}
			at += size
		case opClassBehind:
			at = previous(text, at, in.class.byCodePoint)
			holds = sizeIn(in.class, text, at) > 0
		case opPossessive:
			var count int
			at, count = span(in.class, text, at, int(in.max))
			holds = count >= int(in.min)
		case opGreedy:
			end, count := span(in.class, text, at, int(in.max))
			if holds = count >= int(in.min); count > int(in.min) {
				least := at + int(in.min)
				if end-at != count {
					least, _ = span(in.class, text, at, int(in.min))
				}
				m.push(pc, end, least)
			}
			at = end
		case opLazy:
			var count int
			at, count = span(in.class, text, at, int(in.min))
			if holds = count == int(in.min); holds {
				m.push(pc, at, int(in.max-in.min))
			}
		case opJump:
			pc = int(in.a)
		case opFork:
			member := memberAt(text, at)
			if pc = int(in.a); !program[pc].first.has(member) {
				pc = int(in.b)
			} else if program[in.b].first.has(member) {
				m.push(int(in.b), at, notALoop)
			}
			if len(m.choices) > maxChoices {
				return tooComplex
			}
		case opSave:
			m.set(in.a, at)
		case opSet:
			m.set(in.a, int(in.b))
		case opIncrement:
			if m.set(in.a, m.registers[in.a]+1); len(m.choices) > maxChoices {
				return tooComplex
			}
		case opCount:
			if count := m.registers[in.a]; count < int(in.min) {
				pc++
			} else if count >= int(in.max) {
				pc = int(in.b)
			}
		case opProgress:
			holds = at != m.registers[in.a] || in.b >= 0 && m.registers[in.b] < int(in.min)
		case opStart:
			holds = at == 0
		case opEnd:
			holds = at == len(text)
		case opLineStart:
			holds = at == 0 || sizeIn(in.class, text, at-1) > 0
		case opLineEnd:
			holds = at == len(text) || sizeIn(in.class, text, at) > 0
		case opBoundary, opNoBoundary:
			holds = (sizeIn(in.class, text, at-1) != sizeIn(in.class, text, at)) == (in.op == opBoundary)
		case opLook, opLookNot:
			outer := len(m.choices)
			end := run(m, re, text, pc, at)
			if end == tooComplex {
				return end
			}
			m.commit(outer)
			holds, pc = (end != noMatch) == (in.op == opLook), int(in.a)
		case opReference:
			at, holds = reference(re, in, text, at, m.registers[2*in.a], m.registers[2*in.a+1])
		}
		if !holds {
			if pc, at = backtrack(m, program, text, base); pc < 0 {
				return noMatch
			}
		}
	}
}

func hasPrefix[U Unit](text []U, prefix []uint16) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i, unit := range prefix {
		if uint16(text[i]) != unit {
			return false
		}
	}
	return true
}

// commit drops the choices from base on, but not the old values of registers.
func (m *Matcher) commit(base int) {
	m.step()
	kept := m.choices[:base]
	for _, c := range m.choices[base:] {
		if c.pc < 0 {
			kept = append(kept, c)
		}
	}
	m.choices = kept
}

// backtrack returns the latest choice above base that is still open, or a negative pc.
func backtrack[U Unit](m *Matcher, program []instruction, text []U, base int) (pc, at int) {
	m.step()
	for top := len(m.choices) - 1; top >= base; top-- {
		c := &m.choices[top]
		if pc, at = int(c.pc), int(c.at); pc < 0 {
			m.registers[^pc] = at
			continue
		}
		if c.limit == notALoop {
			m.choices = m.choices[:top]
			return pc, at
		}
		loop, follows := &program[pc-1], &program[pc].first
		for loop.op == opGreedy && at > int(c.limit) || loop.op == opLazy && c.limit > 0 {
			if loop.op == opGreedy {
				at = previous(text, at, loop.class.byCodePoint)
			} else if size := sizeIn(loop.class, text, at); size > 0 {
				at, c.limit = at+size, c.limit-1
			} else {
				break
			}
			if follows.has(memberAt(text, at)) {
				c.at, m.choices = int32(at), m.choices[:top+1]
				return pc, at
			}
		}
	}
	m.choices = m.choices[:base]
	return noMatch, 0
}

// reference consumes the text between start and end once more. A group that has not matched is empty.
func reference[U Unit](re *Regexp, in *instruction, text []U, at, start, end int) (next int, ok bool) {
	if start < 0 || end < 0 {
		return at, true
	}
	if next = at + end - start; in.b == 1 {
		at -= end - start
		next = at
	}
	byCodePoint := re.Flags&Unicode != 0
	if at < 0 || at+end-start > len(text) || byCodePoint && splitsPair(text, next) {
		return 0, false
	}
	group, other := text[start:end], text[at:][:end-start]
	if !in.fold {
		return next, slices.Equal(group, other)
	}
	for i := 0; i < len(group); {
		a, size := characterAt(group, i, byCodePoint)
		if b, _ := characterAt(other, i, byCodePoint); !syntax.IsCaseEquivalent(a, b, re.Flags.options()) {
			return 0, false
		}
		i += size
	}
	return next, true
}
