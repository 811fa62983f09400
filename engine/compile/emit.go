package compile

import (
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/unistring"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

type register = uint16

const (
	calleeRegister register = iota
	thisRegister
	firstParameter
	// discard, as a destination, says that the value is not needed. Nothing is ever written to the callee.
	discard = calleeRegister

	maxRegisters = 1<<16 - 8
	maxNumber    = 1<<23 - 1
)

// A compiler emits one function.
type compiler struct {
	*Function
	program *scope.Program
	source  *scope.Function

	top          register // the first free one
	isVariable   []bool   // by register
	variables    map[*scope.Variable]register
	environments map[*scope.Scope]register
	environment  register // the innermost, or calleeRegister for the closure's own
	scopeNumber  int      // of the innermost environment, in Scopes
	position     int

	controls   []*control
	chainEnd   *label   // where an optional chain goes when it stops short
	completion register // the value of a script's last statement
	coroutine  register
	forwarded  register // the arguments of a default constructor
}

func newCompiler(p *scope.Program, f *scope.Function) *compiler {
	c := &compiler{
		program: p, source: f, position: f.Start,
		variables: map[*scope.Variable]register{},
		Function: &Function{
			Name: unistring.NewFromString(f.Name), Kind: f.Kind, Async: f.Async, Generator: f.Generator, Strict: f.Strict,
			Length: f.Length, Start: f.Start, End: f.End, ParamsAt: f.ParamsAt,
		},
	}
	c.take(int(firstParameter))
	return c
}

// take returns the first of n new registers. They are given back by resetting c.top.
func (c *compiler) take(n int) register {
	first := c.top
	if int(first)+n > maxRegisters {
		panic(&LimitError{c.position})
	}
	c.top += register(n)
	for ; c.Registers < int(c.top); c.Registers++ {
		c.isVariable = append(c.isVariable, false)
	}
	clear(c.isVariable[first:c.top])
	return first
}

func (c *compiler) temp() register { return c.take(1) }

func (c *compiler) release(top register) { c.top = top }

// scratch returns a register in which to build a value for dst. A variable
// will not do: the expression may still read it, or may throw halfway.
func (c *compiler) scratch(dst register) register {
	if dst == discard || c.isVariable[dst] {
		return c.temp()
	}
	return dst
}

// at sets the source position of the instructions that follow.
func (c *compiler) at(idx file.Idx) {
	if idx > 0 {
		c.position = c.program.Offset(idx)
	}
}

func (c *compiler) emit(in Instruction) int {
	pc := len(c.Code)
	if pc > maxNumber {
		panic(&LimitError{c.position})
	}
	if n := len(c.Positions); n == 0 || int(c.Positions[n-1].Offset) != c.position {
		c.Positions = append(c.Positions, Position{int32(pc), int32(c.position)})
	}
	c.Code = append(c.Code, in.word())
	for range in.Op.Words() - 1 {
		c.Code = append(c.Code, 0)
	}
	return pc
}

func (c *compiler) op(op Op, a, b, cc register) int {
	return c.emit(Instruction{Op: op, A: a, B: b, C: cc})
}

func (c *compiler) opX(op Op, x uint8, a, b, cc register) int {
	return c.emit(Instruction{Op: op, X: x, A: a, B: b, C: cc})
}

func (c *compiler) opD(op Op, a, b register, d int) int {
	return c.emit(Instruction{Op: op, A: a, B: b, X: uint8(d), C: uint16(d >> 8)})
}

// withValue and withText give the instruction at pc its constant.
func (c *compiler) withValue(pc int, k heap.Value) { c.Code[pc+1] = uint64(k) }
func (c *compiler) withText(pc int, k Text)        { c.Strings = append(c.Strings, String{pc + 1, k}) }

func (c *compiler) constant(dst register, k heap.Value) { c.withValue(c.op(Const, dst, 0, 0), k) }
func (c *compiler) text(dst register, k Text)           { c.withText(c.op(Const, dst, 0, 0), k) }

func (c *compiler) constantTemp(k heap.Value) register {
	r := c.temp()
	c.constant(r, k)
	return r
}

func (c *compiler) textTemp(k Text) register {
	r := c.temp()
	c.text(r, k)
	return r
}

func (c *compiler) move(dst, src register) {
	if dst != src && dst != discard {
		c.op(Move, dst, src, 0)
	}
}

func (c *compiler) site(op Op, a, b register, name Text) {
	c.Sites = append(c.Sites, Site{PC: c.opD(op, a, b, len(c.Sites)), Name: name})
}

func (c *compiler) throwError(kind uint8, message string) {
	c.withText(c.opX(ThrowError, kind, 0, 0, 0), unistring.NewFromString(message))
}

// A label is a place to jump to. Its zero value is one that is not yet placed.
type label struct {
	placed  bool
	pc      int
	pending []int
}

func (c *compiler) jump(op Op, a, b register, to *label) int {
	if to.placed {
		return c.opD(op, a, b, to.pc-len(c.Code))
	}
	to.pending = append(to.pending, len(c.Code))
	return c.op(op, a, b, 0)
}

func (c *compiler) goTo(to *label) { c.jump(Jump, 0, 0, to) }

func (c *compiler) jumpK(op Op, a register, k heap.Value, to *label) {
	c.withValue(c.jump(op, a, 0, to), k)
}

func (c *compiler) place(l *label) {
	l.placed, l.pc = true, len(c.Code)
	for _, pc := range l.pending {
		c.Code[pc] |= uint64(l.pc-pc) << 8
	}
}

// catch makes the code that follows the handler for the code from start up to end.
func (c *compiler) catch(start, end int, exception register) {
	c.Handlers = append(c.Handlers, Handler{start, end, len(c.Code), exception})
}
