// Package compile turns a resolved syntax tree into register bytecode.
//
// A function's frame is a row of registers: the callee, this, the parameters,
// the variables that no closure mentions, and then temporaries, which are
// taken and given back like a stack. Variables that closures share live in
// environments; each scope that has one keeps it in a register, so that
// leaving a scope, even by an exception, takes no work.
//
// A call evaluates its callee, receiver and arguments into the topmost
// registers, which become the first registers of the new frame.
//
// An instruction is one 64-bit word, followed by the constant or the inline
// cache that it needs. Comparisons exist only as jumps. Exceptions go by a
// table of ranges. A jump out of a try statement with a finally clause, or out
// of a for-of loop, goes through a stub after that statement.
//
// The result holds no JavaScript values. Package vm links it when it is first needed.
package compile

import (
	"math/big"

	"github.com/grafana/sobek/unistring"

	"github.com/heapscope/heapscope/internal/scope"
)

// Text is a JavaScript string: ASCII, or else UTF-16.
type Text = unistring.String

// Function is the bytecode of one function, script or module.
type Function struct {
	Name Text
	// Inferred names an anonymous function after where it is put, for people.
	Inferred                 string
	Kind                     scope.FunctionKind
	Async, Generator, Strict bool
	Length                   int
	// Start and End bound its text, and ParamsAt is the position that V8 gives it.
	Start, End, ParamsAt int

	// A call sets the registers from Params, or from the first missing argument, up to Cleared to undefined.
	Params, Cleared, Registers int
	Code                       []uint64

	// The tables that instructions refer to.
	Strings   []String
	Sites     []Site
	Calls     []CallSite
	Children  []*Function
	Scopes    [][]string // the names of an environment's variables
	Literals  []Literal
	Templates []Template
	BigInts   []*big.Int
	Evals     []*scope.Scope
	Globals   []Global
	// Aliases gives the environment slot of each parameter that arguments aliases, or -1.
	Aliases []int

	// StrictRanges is the code of the classes in a sloppy function.
	StrictRanges [][2]int
	Handlers     []Handler // inner ones first
	Positions    []Position
	liveness     *liveness
}

// String is a constant that linking must put in a word of the code.
type String struct {
	At   int
	Text Text
}

// Site is an instruction with an inline cache for a name.
type Site struct {
	PC   int
	Name Text
	// Quiet is set under typeof, where a missing global is no error.
	Quiet bool
}

// CallSite gives the text of a call's callee, for messages.
type CallSite struct{ PC, Start, End int32 }

// Literal lists the leading keys of an object literal.
type Literal struct {
	Keys []Text
	Room int // how many properties it has in all
}

// Template is the strings of a tagged template.
type Template struct {
	Raw, Cooked []Text
	Invalid     []bool // the cooked string is undefined
}

// Global is a declaration of a script or of a sloppy eval.
type Global struct {
	Name               Text
	Kind               scope.VariableKind
	IsFunction, AnnexB bool
}

// Handler catches the exceptions of the code from Start up to End.
type Handler struct {
	Start, End, Target int
	Register           uint16 // receives the exception
}

// Position gives the source offset of the code from PC on.
type Position struct{ PC, Offset int32 }

// HandlerAt returns the innermost handler for the instruction at pc, or nil.
func (f *Function) HandlerAt(pc int) *Handler {
	for i := range f.Handlers {
		if h := &f.Handlers[i]; h.Start <= pc && pc < h.End {
			return h
		}
	}
	return nil
}

// Unit is a compiled program.
type Unit struct {
	// Top runs the program. A module's is a closure over the environment that Init returns.
	Top *Function
	// Init makes a module's environment, with a box for each export and its functions declared.
	Init *Function
}

// LimitError says that a function is too large for the instruction format.
type LimitError struct{ Offset int }

func (*LimitError) Error() string { return "Function is too large" }

// Program compiles a program. Its only error is a *LimitError.
func Program(p *scope.Program) (unit Unit, err error) {
	defer func() {
		r := recover()
		if limit, ok := r.(*LimitError); ok {
			err = limit
		} else if r != nil {
			panic(r)
		}
	}()
	if p.Module != nil {
		unit.Init = newCompiler(p, p.Top).moduleInit()
	}
	unit.Top = newCompiler(p, p.Top).body()
	return unit, nil
}
