package vm

import (
	"errors"
	"fmt"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/grafana/sobek/unistring"

	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/internal/scope"
)

// Source is a text to compile.
type Source struct {
	Name, Text string
	// Map, if set, turns a position in Text into one in the file that it was made from.
	Map func(line, column int) (Location, bool)
	// Rename, if set, gives the name that a function or variable has in that file.
	Rename func(name string) string
	// Internal marks code that belongs to the engine, which locations skip where they can.
	Internal bool
}

// Location is a place in a script. Lines and columns start at 1.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

func (s *Source) originalName(name compile.Text) compile.Text {
	if s.Rename == nil || name == "" {
		return name
	}
	return unistring.NewFromString(s.Rename(name.String()))
}

func (s *Source) mapped(line, column int) Location {
	if s.Map != nil {
		if l, ok := s.Map(line, column); ok {
			return l
		}
	}
	return Location{s.Name, line, column}
}

// lineAndColumn counts from 1, and columns in UTF-16 code units.
func (u *unit) lineAndColumn(offset int) (line, column int) {
	if u.lines == nil {
		u.lines, u.ascii = []int{0}, true
		for i, r := range u.Text {
			u.ascii = u.ascii && r < 0x80
			if r == '\n' || r == '\r' && !strings.HasPrefix(u.Text[i:], "\r\n") {
				u.lines = append(u.lines, i+1)
			} else if r == '\u2028' || r == '\u2029' {
				u.lines = append(u.lines, i+3)
			}
		}
	}
	offset = max(0, min(offset, len(u.Text)))
	line = sort.SearchInts(u.lines, offset+1)
	if u.ascii {
		return line, 1 + offset - u.lines[line-1]
	}
	for _, r := range u.Text[u.lines[line-1]:offset] {
		column += utf16.RuneLen(r)
	}
	return line, 1 + column
}

// location returns the place in the source of the instruction at an offset.
func (c *code) location(pc int) Location {
	i := sort.Search(len(c.Positions), func(i int) bool { return int(c.Positions[i].PC) > pc })
	return c.unit.mapped(c.unit.lineAndColumn(int(c.Positions[max(0, i-1)].Offset)))
}

// CompileScript returns a function that runs a classic script and returns the
// value of its last statement. It throws a SyntaxError.
func (vm *VM) CompileScript(source Source) Value {
	return vm.newClosure(vm.compile(source, false, vm.parse(source, scope.Options{Goal: scope.Script}))[0], Undefined)
}

// CompileFunction returns a function with the given parameters whose body is the source.
func (vm *VM) CompileFunction(source Source, params ...string) Value {
	program := vm.parse(source, scope.Options{Goal: scope.FunctionBody, Params: params})
	return vm.newClosure(vm.compile(source, false, program)[0], Undefined)
}

func (vm *VM) parse(source Source, options scope.Options) *scope.Program {
	options.CheckRegExp = vm.Hooks.CheckRegExp
	program, err := scope.Parse(source.Name, source.Text, options)
	if err != nil {
		panic(vm.sourceError(source, err))
	}
	return program
}

// compile returns the code of a program's top level and, for a module, of its Init.
func (vm *VM) compile(source Source, dynamic bool, program *scope.Program) []*code {
	source.Text = program.Source
	compiled, err := compile.Program(program)
	if err != nil {
		panic(vm.sourceError(source, err))
	}
	if compiled.Init != nil {
		return vm.newUnit(source, dynamic, compiled.Top, compiled.Init)
	}
	return vm.newUnit(source, dynamic, compiled.Top)
}

func (vm *VM) sourceError(source Source, err error) Thrown {
	message, line, column := err.Error(), 1, 1
	if e, ok := errors.AsType[*scope.Error](err); ok {
		message, line, column = e.Message, e.Line, e.Column
	} else if e, ok := errors.AsType[*compile.LimitError](err); ok {
		line, column = (&unit{Source: source}).lineAndColumn(e.Offset)
	}
	if source.Name == "" {
		return vm.SyntaxError("%s", message)
	}
	return vm.SyntaxErrorAt(source.mapped(line, column), message)
}

// eval returns a function that runs a string as eval code. The caller is nil for an indirect eval.
func (vm *VM) eval(text Value, caller *code, outer *scope.Scope, environment Value) Value {
	source := Source{Text: vm.sourceString(text)}
	c := vm.compile(source, true, vm.parse(source, scope.Options{Goal: scope.Eval, Outer: outer}))[0]
	if caller != nil {
		c.unit.cell.Init(scriptOuter, caller.unit.cell)
	}
	return vm.newClosure(c, environment)
}

// sourceString returns a string as source text. UTF-8 cannot spell a lone
// surrogate, but wherever one may stand, its escape means the same.
func (vm *VM) sourceString(s Value) string {
	t := vm.Text(s)
	var out strings.Builder
	done := 0
	for i := 0; i < len(t.Wide); i++ {
		if c := rune(t.Wide[i]); !utf16.IsSurrogate(c) {
			continue
		} else if i+1 < len(t.Wide) && utf16.DecodeRune(c, rune(t.Wide[i+1])) > 0xFFFF {
			i++
			continue
		}
		fmt.Fprintf(&out, `%s\u%04X`, t.Slice(done, i), t.Wide[i])
		done = i + 1
	}
	return out.String() + t.Slice(done, t.Len()).String()
}

func indirectEval(vm *VM, args Args) Value {
	if !args.At(0).IsString() {
		return args.At(0)
	}
	return vm.Callback(vm.eval(args.At(0), nil, nil, Undefined), Undefined)
}

// NewDynamicFunction is CreateDynamicFunction. The keyword is "function",
// "function*", "async function" or "async function*".
func (vm *VM) NewDynamicFunction(keyword string, args Args) Value {
	parts := make([]string, max(1, args.Len()))
	for i, v := range args.From(0) {
		parts[i] = vm.sourceString(vm.ToString(v))
	}
	last := len(parts) - 1
	program, err := scope.ParseFunction(keyword, strings.Join(parts[:last], ","), parts[last], scope.Options{CheckRegExp: vm.Hooks.CheckRegExp})
	if err != nil {
		panic(vm.sourceError(Source{}, err))
	}
	f := vm.newClosure(vm.compile(Source{}, true, program)[0].children[0], Undefined)
	if newTarget := args.NewTarget(); newTarget != Undefined {
		if prototype := vm.Get(newTarget, vm.Names.Prototype); prototype.IsObject() {
			vm.SetPrototypeOf(f, prototype)
		}
	}
	return f
}
