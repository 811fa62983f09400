package regex

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2/syntax"
)

type opcode uint8

// An instruction that does not hold goes back to the latest choice. r is the registers, of which the first are
// the start and end of each group.
const (
	opMatch       opcode = iota // the end of the pattern or of a lookaround
	opFail                      //
	opText                      // consume text
	opClass                     // consume a character of the class
	opClassBehind               // the same, leftwards
	opPossessive                // consume from min to max characters of the class, and give none back
	opGreedy                    // the same, as many as possible first
	opLazy                      // the same, as few as possible first
	opJump                      // go to a
	opFork                      // go to a, and if that fails to b
	opSave                      // r[a] = the position
	opSet                       // r[a] = b
	opIncrement                 // r[a]++
	opCount                     // with r[a] below min skip the fork that follows, and from max on go to b
	opProgress                  // the position is not r[a], or b is a counter that is below min
	opStart                     // ^
	opEnd                       // $
	opLineStart                 // ^ with the m flag; the class ends lines
	opLineEnd                   // $ likewise
	opBoundary                  // \b; the class makes words
	opNoBoundary                // \B
	opLook                      // what follows matches here; go to a
	opLookNot                   // what follows does not match here; go to a
	opReference                 // consume the text of group a, leftwards if b is 1
)

const unbounded = math.MaxInt32

type instruction struct {
	op       opcode
	fold     bool // a reference ignores case
	a, b     int32
	min, max int32
	class    *class
	text     []uint16
	// first has what may be at the position if the match is to succeed from here. It saves making choices that
	// would fail at once.
	first unitSet
}

// A compiler turns regexp2's syntax tree into instructions.
type compiler struct {
	*Regexp
	recent []knownSet
}

type knownSet struct {
	set   *syntax.CharSet
	class *class
}

func (re *Regexp) compile(root *syntax.RegexNode) {
	c := compiler{Regexp: re}
	re.registers, re.program = 2*re.Groups, make([]instruction, 0, 8)
	c.sequence(root.Children) // the root is group 0, which Find sets
	c.emit(instruction{op: opMatch})
	re.analyze()
}

func (c *compiler) emit(in instruction) (pc int32) {
	c.program = append(c.program, in)
	return c.next() - 1
}

func (c *compiler) next() int32 { return int32(len(c.program)) }

func (c *compiler) newRegister() int32 {
	c.registers++
	return int32(c.registers - 1)
}

func isBehind(n *syntax.RegexNode) bool { return n.Options&syntax.RightToLeft != 0 }

func (c *compiler) sequence(nodes []*syntax.RegexNode) {
	for _, n := range nodes {
		c.node(n)
	}
}

func (c *compiler) node(n *syntax.RegexNode) {
	switch n.T {
	case syntax.NtEmpty, syntax.NtUpdateBumpalong:
	case syntax.NtNothing:
		c.emit(instruction{op: opFail})
	case syntax.NtConcatenate, syntax.NtGroup, syntax.NtAtomic:
		// JavaScript has no atomic groups, so these only mark where backtracking would be in vain.
		c.sequence(n.Children)
	case syntax.NtOne:
		c.literal([]rune{n.Ch}, isBehind(n))
	case syntax.NtMulti:
		c.literal(n.Str, isBehind(n))
	case syntax.NtNotone, syntax.NtSet:
		c.character(c.classOf(n), isBehind(n))
	case syntax.NtOneloop, syntax.NtNotoneloop, syntax.NtSetloop:
		c.classLoop(n, opGreedy)
	case syntax.NtOnelazy, syntax.NtNotonelazy, syntax.NtSetlazy:
		c.classLoop(n, opLazy)
	case syntax.NtOneloopatomic, syntax.NtNotoneloopatomic, syntax.NtSetloopatomic:
		c.classLoop(n, opPossessive)
	case syntax.NtLoop, syntax.NtLazyloop, syntax.NtNestedloop:
		body := n.Children[0]
		lazy := n.T == syntax.NtLazyloop || n.T == syntax.NtNestedloop && body.T >= syntax.NtOnelazy && body.T <= syntax.NtSetlazy
		c.loop(n, lazy, body.ComputeMinLength() == 0, func() { c.node(body) })
	case syntax.NtAlternate:
		c.alternatives(n.Children)
	case syntax.NtCapture:
		enter, leave := int32(2*n.M), int32(2*n.M+1)
		if isBehind(n) {
			enter, leave = leave, enter
		}
		c.emit(instruction{op: opSave, a: enter})
		c.sequence(n.Children)
		c.emit(instruction{op: opSave, a: leave})
	case syntax.NtResetCapture:
		c.emit(instruction{op: opSet, a: int32(2 * n.M), b: -1})
		c.emit(instruction{op: opSet, a: int32(2*n.M + 1), b: -1})
	case syntax.NtRef:
		in := instruction{op: opReference, a: int32(n.M), fold: n.Options&syntax.IgnoreCase != 0}
		if isBehind(n) {
			in.b = 1
		}
		c.emit(in)
	default:
		c.assertion(n)
	}
}

func (c *compiler) assertion(n *syntax.RegexNode) {
	options := n.Options
	isWord := func(r rune) bool { return syntax.IsECMAWordCharWithOptions(options, r) }
	look := func(op opcode) {
		pc := c.emit(instruction{op: op})
		c.sequence(n.Children)
		c.emit(instruction{op: opMatch})
		c.program[pc].a = c.next()
	}
	switch n.T {
	case syntax.NtBeginning:
		c.emit(instruction{op: opStart})
	case syntax.NtEnd, syntax.NtEndZ:
		c.emit(instruction{op: opEnd})
	case syntax.NtBol:
		c.emit(instruction{op: opLineStart, class: newClass(syntax.IsECMALineTerminator, false)})
	case syntax.NtEol:
		c.emit(instruction{op: opLineEnd, class: newClass(syntax.IsECMALineTerminator, false)})
	case syntax.NtECMABoundary:
		c.emit(instruction{op: opBoundary, class: newClass(isWord, false)})
	case syntax.NtNonECMABoundary:
		c.emit(instruction{op: opNoBoundary, class: newClass(isWord, false)})
	case syntax.NtPosLook:
		look(opLook)
	case syntax.NtNegLook:
		look(opLookNot)
	default:
		panic(fmt.Sprintf("regex: translate let through a node of type %d", n.T))
	}
}

func (c *compiler) byCodePoint() bool { return c.Flags&Unicode != 0 }

// unshift returns the character that one in the tree stands for.
func (c *compiler) unshift(r rune) rune {
	if c.byCodePoint() {
		return r
	}
	return r &^ surrogateShift
}

func (c *compiler) classOf(n *syntax.RegexNode) *class {
	if n.Set == nil {
		return c.singleton(n.Ch, n.IsNotoneFamily())
	}
	set, shifted := n.Set, !c.byCodePoint()
	if i := slices.IndexFunc(c.recent, func(known knownSet) bool { return known.set.Equals(set) }); i >= 0 {
		return c.recent[i].class
	}
	made := newClass(func(r rune) bool {
		if shifted && utf16.IsSurrogate(r) {
			r += surrogateShift
		}
		return set.Contains(r)
	}, c.byCodePoint())
	const maxRecent = 16
	c.recent = append(c.recent[max(0, len(c.recent)-maxRecent):], knownSet{set, made})
	return made
}

// singleton returns the class of one character, or of all the others.
func (c *compiler) singleton(r rune, negated bool) *class {
	r = c.unshift(r)
	made := &class{contains: func(other rune) bool { return (other == r) != negated }, byCodePoint: c.byCodePoint()}
	if made.units.add(min(uint(r), otherUnits)); negated {
		for i := range otherUnits / 64 {
			made.units[i] = ^made.units[i]
		}
		made.units.add(otherUnits)
	}
	return made
}

func (c *compiler) character(of *class, behind bool) {
	if behind {
		c.emit(instruction{op: opClassBehind, class: of})
	} else {
		c.emit(instruction{op: opClass, class: of})
	}
}

func (c *compiler) literal(characters []rune, behind bool) {
	switch {
	case behind:
		for _, r := range slices.Backward(characters) {
			c.character(c.singleton(r, false), true)
		}
	case len(characters) == 1 || c.byCodePoint() && slices.Max(characters) >= firstSurrogate:
		for _, r := range characters {
			c.character(c.singleton(r, false), false)
		}
	default:
		text := make([]uint16, len(characters))
		for i, r := range characters {
			text[i] = uint16(c.unshift(r))
		}
		c.emit(instruction{op: opText, text: text})
	}
}

func (c *compiler) classLoop(n *syntax.RegexNode, op opcode) {
	of := c.classOf(n)
	if isBehind(n) {
		c.loop(n, op == opLazy, false, func() { c.character(of, true) })
		return
	}
	if n.M == n.N {
		op = opPossessive
	}
	c.emit(instruction{op: op, class: of, min: int32(n.M), max: int32(n.N)})
}

func (c *compiler) alternatives(branches []*syntax.RegexNode) {
	var exits []int32
	for _, branch := range branches[:len(branches)-1] {
		fork := c.emit(instruction{op: opFork, a: c.next() + 1})
		c.node(branch)
		exits = append(exits, c.emit(instruction{op: opJump}))
		c.program[fork].b = c.next()
	}
	c.node(branches[len(branches)-1])
	for _, exit := range exits {
		c.program[exit].a = c.next()
	}
}

// loop is the specification's RepeatMatcher. The common loops, ?, * and +, need no counter.
func (c *compiler) loop(n *syntax.RegexNode, lazy, mayBeEmpty bool, body func()) {
	least, most := int32(n.M), int32(n.N)
	counter, test, fork := int32(-1), int32(-1), int32(-1)
	switch isPlus := least == 1 && most == unbounded && !mayBeEmpty; {
	case isPlus:
	case least > 0 || most != 1 && most != unbounded:
		counter = c.newRegister()
		c.emit(instruction{op: opSet, a: counter})
		test = c.emit(instruction{op: opCount, a: counter, min: least, max: most})
		fallthrough
	default:
		fork = c.emit(instruction{op: opFork})
	}
	top := c.next()
	if mayBeEmpty {
		start := c.newRegister()
		c.emit(instruction{op: opSave, a: start})
		body()
		c.emit(instruction{op: opProgress, a: start, b: counter, min: least})
	} else {
		body()
	}
	again := int32(-1)
	if counter >= 0 {
		c.emit(instruction{op: opIncrement, a: counter})
		c.emit(instruction{op: opJump, a: test})
		c.program[test].b = c.next()
	} else if most == unbounded {
		again = c.emit(instruction{op: opFork})
	}
	for _, pc := range [...]int32{fork, again} {
		if pc >= 0 && lazy {
			c.program[pc].a, c.program[pc].b = c.next(), top
		} else if pc >= 0 {
			c.program[pc].a, c.program[pc].b = top, c.next()
		}
	}
}
