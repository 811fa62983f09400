// Package scope parses JavaScript and works out what each name means.
//
// Its result, a Program, serves two readers: the bytecode compiler, and the search for closure
// variables that no code can read. Both need V8's rule, so that is the model here: a scope gets one
// environment, shared by every closure made in it, which holds just the variables that some inner
// function mentions. The other variables live in their function's frame.
//
// Whatever else a closure can inherit is a variable too, under a name that no source can spell: this,
// new.target, the running function, the object of a with statement, the variables that a direct eval
// adds, private names and the computed keys of class fields.
//
// A Program that Parse returns has no early errors. All offsets count bytes of Program.Source.
package scope

import (
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
)

// Program is one parsed and resolved source text.
type Program struct {
	Name   string
	Source string
	// Top is the code outside all functions.
	Top *Function
	// Functions has Top first, and every function before those nested in it.
	Functions []*Function
	// Module is set for the goal Module.
	Module *Linkage
	// Hoisted lists the var and function declarations that leave this program: those of a script, and
	// those of a sloppy eval that no outer variable answers. They are Global or InEvalVars.
	Hoisted []*Variable
	// EvalVars is the outer variable whose object takes the declarations that are InEvalVars.
	EvalVars *Variable

	base      int     // the parser's index of offset 0
	refs      []Ref   // in the order of evaluation
	refAt     []int32 // by offset: 1 + an index into refs
	scopes    map[ast.Node]*Scope
	functions map[ast.Node]*Function
	classes   map[*ast.ClassLiteral]*Class
	evals     map[*ast.CallExpression]*Scope
}

// Offset turns a position in the syntax tree into an offset in Source.
func (p *Program) Offset(idx file.Idx) int { return int(idx) - p.base }

// Ref returns the meaning of an identifier that is read, written or declared, or of a private name.
// The name of a function has none: see Function.Binding.
func (p *Program) Ref(id *ast.Identifier) *Ref { return &p.refs[p.refAt[p.Offset(id.Idx)]-1] }

// ScopeOf returns the scope that a node opens, or nil if it declares nothing. The nodes are:
//
//   - BlockStatement, SwitchStatement (the cases), WithStatement (the body), ClassLiteral;
//   - CatchStatement: the parameter, around the body's own scope;
//   - ClassStaticBlock, in place of its block;
//   - ForStatement, ForInStatement, ForOfStatement: the let or const variables;
//   - ForDeclaration: copies of those, never initialised, around the expression after in or of.
//
// For the body of a function, see Function.Scope and Function.Body.
func (p *Program) ScopeOf(node ast.Node) *Scope { return p.scopes[node] }

// FunctionOf returns the function of a FunctionLiteral or an ArrowFunctionLiteral.
func (p *Program) FunctionOf(node ast.Node) *Function { return p.functions[node] }

// ClassOf returns what is known of a class.
func (p *Program) ClassOf(node *ast.ClassLiteral) *Class { return p.classes[node] }

// EvalScope returns the scope to pass as Options.Outer if the call may be a direct eval, or else nil.
func (p *Program) EvalScope(call *ast.CallExpression) *Scope { return p.evals[call] }

// Ref is one mention of a name.
type Ref struct {
	// Variable is nil for a global that the program does not declare.
	Variable *Variable
	// Objects are variables of the kinds WithObject and EvalVars, innermost first. The first whose
	// object has a property of this name answers in place of Variable.
	Objects []*Variable
	// Check is set if the variable may still be in its dead zone here.
	Check bool

	write bool
	id    *ast.Identifier
	scope *Scope
}

// Kind says which construct opened a scope.
type Kind uint8

// The kinds of scope.
const (
	ScriptScope   Kind = iota
	ModuleScope        // a module's top level
	EvalScope          // eval code's let, const and class; in strict mode its var and function too
	FunctionScope      // the parameters; with simple ones, the body too
	BodyScope          // the body of a function whose parameters are not simple, or a static block
	BlockScope         // a block, or the head of a loop
	SwitchScope
	CatchScope
	WithScope
	ClassScope
)

// Scope is a region of source with the variables declared in it.
type Scope struct {
	Kind     Kind
	Parent   *Scope
	Children []*Scope
	Function *Function
	// Start and End bound the construct. They are both 0 where only its statements mark it, in a loop or with.
	Start, End int
	Variables  []*Variable
	// Slots are the variables that are InEnvironment, by Variable.Slot. A scope with none has no environment.
	Slots []*Variable
	// Declared are the function declarations to instantiate on entry, in order.
	Declared []*Function
	// Object is a WithScope's WithObject, or the EvalVars of a scope to which a direct eval may add variables.
	Object *Variable

	strict     bool
	entered    int                  // the resolver's clock on entry
	hasClosure bool                 // some function is created inside
	seenByEval bool                 // every variable here and outside is already in an environment
	privateAt  int                  // a class's private names are not visible before this offset, in its heritage
	byName     map[string]*Variable // only once there are too many variables to scan
}

// HasEnvironment reports whether entering the scope allocates an environment.
func (s *Scope) HasEnvironment() bool { return len(s.Slots) > 0 }

// Hops counts the environments from the innermost one of s out to that of outer.
func (s *Scope) Hops(outer *Scope) int {
	hops := 0
	for ; s != outer; s = s.Parent {
		if s.HasEnvironment() {
			hops++
		}
	}
	return hops
}

// Lookup returns the variable of that name in this very scope, or nil.
func (s *Scope) Lookup(name string) *Variable {
	if s.byName != nil {
		return s.byName[name]
	}
	for _, v := range s.Variables {
		if v.Name == name {
			return v
		}
	}
	return nil
}

func (s *Scope) add(name string, kind VariableKind, offset int) *Variable {
	const maxScanned = 8
	v := &Variable{Name: name, Kind: kind, Scope: s, Offset: offset}
	s.Variables = append(s.Variables, v)
	if s.byName != nil {
		s.byName[name] = v
	} else if len(s.Variables) > maxScanned {
		s.byName = make(map[string]*Variable, 4*maxScanned)
		for _, v := range s.Variables {
			s.byName[v.Name] = v
		}
	}
	return v
}

// holdsVars reports whether var declarations stop here.
func (s *Scope) holdsVars() bool { return s.Kind <= BodyScope }

// VariableKind says how a variable is declared, and so how it starts out.
type VariableKind uint8

// The kinds of variable. Those from Arguments to EvalVars are set on entry to their scope.
const (
	Var           VariableKind = iota // also a function at the top of a function or script; starts as undefined
	Let                               // also a class declaration, and a function at the top of a module
	Const                             // also a class's name inside the class
	Parameter                         // of a function
	CatchName                         // the e of catch (e); the names in a pattern are Let
	BlockFunction                     // a function declared in a block
	Import                            // read-only
	Arguments                         // the arguments object
	FunctionName                      // a function expression's own name; assignment fails, silently if sloppy
	This                              // in a derived constructor, in its dead zone until super returns
	NewTarget                         // new.target
	Callee                            // the running function, which leads to its home object and parent class
	WithObject                        // the object of a with statement
	EvalVars                          // an object without a prototype, for the variables that a direct eval declares
	FieldKey                          // the computed key of a class field
	PrivateField                      // the private names, spelled with their #
	PrivateMethod
	PrivateAccessor
)

// Storage says where a variable's value is kept.
type Storage uint8

// The places of a variable.
const (
	InFrame       Storage = iota
	InEnvironment         // at Slot in the environment of its scope
	Global                // by name: a Var on the global object, a Let or Const in the table that scripts share
	InEvalVars            // by name, on the object in Program.EvalVars
)

// Variable is one binding.
type Variable struct {
	Name    string
	Kind    VariableKind
	Storage Storage
	Scope   *Scope
	Slot    int
	// Offset is that of the name in its first declaration, or of the construct that implies the variable.
	Offset int
	// CopyOf is the parameter or arguments object of the same name, from which a Var in a BodyScope starts.
	CopyOf *Variable
	// Used is set if anything but its declaration mentions the variable.
	Used bool
	// Assigned is set if the variable may change after its first value. A var with an initialiser does.
	Assigned bool
	// DeadZone is set if some Ref may check it, so that it must be marked uninitialised on entry to its scope.
	DeadZone bool
	// Exported is set if other modules can read it. Like imports, V8 keeps those in cells and not in the environment.
	Exported bool
	// IsFunction is set if a function declaration gives the variable its first value.
	IsFunction bool
	// AnnexB is set for a Var that only a function in a block declares. A clash with a global let is then no error.
	AnnexB bool
	// Static is set for a private name of the class itself.
	Static bool

	ready     int       // the resolver's clock when the dead zone ends; 0 if it has none
	accessors uint8     // the halves of a PrivateAccessor seen so far
	mentioner *Function // the last function that listed it in mentions
}

// FunctionKind says what sort of code a Function is.
type FunctionKind uint8

// The kinds of function.
const (
	ScriptCode FunctionKind = iota
	ModuleCode
	EvalCode
	Ordinary // a function declaration or expression, or the top of a FunctionBody
	Arrow
	Method
	Getter
	Setter
	BaseConstructor
	DerivedConstructor
	Initializer // a class's instance fields, or its static fields and blocks; called as a method
)

// Function is a unit of code with a frame of its own.
type Function struct {
	Kind                     FunctionKind
	Async, Generator, Strict bool // a module is Async if it awaits at its top level
	// Name is the name as declared, or "". That of an anonymous default export is "default".
	Name string
	// Node is a FunctionLiteral or an ArrowFunctionLiteral. It is nil for a program's top, an Initializer
	// and a default constructor.
	Node ast.Node
	// Parameters is nil where Node is.
	Parameters *ast.ParameterList
	// Statements is the body. That of a concise arrow is a return statement.
	Statements []ast.Statement
	// Start and End bound the function's text. For an Initializer and a default constructor it is the class's.
	Start, End int
	// ParamsAt is the position that V8 reports: the opening parenthesis, or else Start.
	ParamsAt int
	// Length counts the parameters before the first default or rest.
	Length int
	// Simple is set if every parameter is a plain name. Params then has their variables, by position.
	Simple bool
	Params []*Variable

	Parent   *Function
	Children []*Function
	// Scope has the parameters and Body the declarations of the body. They are one scope if Simple is set.
	Scope, Body *Scope
	// Class is set for constructors and initialisers.
	Class *Class

	// Receiver is the function whose this, new.target and super apply here: the nearest that is neither an
	// arrow nor a direct eval. If that is a script, a module or an indirect eval, it has no This.
	Receiver *Function
	// These are variables of Scope, or nil if nothing needs them. Arguments may also be a Var of that name.
	This, NewTarget, Callee, Arguments, Self *Variable

	// Binding is the variable that a declaration initialises on entry to its scope.
	Binding *Variable
	// VarCopy is the var that receives Binding's value when a declaration in a block is reached (Annex B.3.2).
	VarCopy *Variable
	// CallsEval is set if the function's own code may call eval directly.
	CallsEval bool

	named    bool        // an expression whose name is visible inside it
	created  int         // the resolver's clock at the earliest moment that a closure can exist
	mentions []*Variable // outer variables in its own code, with repeats
}

// MapsArguments reports whether the elements of the arguments object alias the parameters, which are
// then InEnvironment.
func (f *Function) MapsArguments() bool { return f.Arguments != nil && f.Simple && !f.Strict }

// Free returns the variables of outer functions that a call of f can reach: those that it or a function
// nested in it mentions, and for a constructor those of its class's field initialisers. A direct eval
// mentions everything in sight. Imports and a script's own top-level variables are included.
func (f *Function) Free() []*Variable {
	var free []*Variable
	seen := map[*Variable]bool{}
	inside := map[*Function]bool{}
	pending := []*Function{f}
	if f.Class != nil && f == f.Class.Constructor && f.Class.Fields != nil {
		pending = append(pending, f.Class.Fields)
	}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = append(pending[:len(pending)-1], next.Children...)
		inside[next] = true
		for _, v := range next.mentions {
			if !seen[v] && !inside[v.Scope.Function] {
				seen[v] = true
				free = append(free, v)
			}
		}
	}
	return free
}

// Class is a class declaration or expression.
type Class struct {
	Node *ast.ClassLiteral
	// Scope surrounds the heritage and the body. It holds Self, Privates and the FieldKeys.
	Scope *Scope
	// Self is the class's name as seen from inside, or nil. The Ref of a declaration's name is the outer variable.
	Self        *Variable
	Constructor *Function
	// Fields runs the instance fields and Statics the static fields and blocks, in the order of Node.Body.
	// Each is nil if there are none.
	Fields, Statics *Function
	// Privates are the private names that the class declares. They are always InEnvironment.
	Privates []*Variable
	// FieldKeys hold the computed keys from the class's definition until its initialisers run.
	FieldKeys map[*ast.FieldDefinition]*Variable
}

// Linkage is what a module asks of others and offers them. Its variables are all InEnvironment.
type Linkage struct {
	// Requests are the specifiers of the modules that it names, in order, each once.
	Requests []string
	Imports  []ImportEntry
	Exports  []ExportEntry
	// Stars are the specifiers of export * from.
	Stars []string
	// Default takes the value of export default, if that is an expression or an anonymous class or function.
	Default *Variable
}

// ImportEntry binds Variable to the export Name of the module From, or to its Namespace.
type ImportEntry struct {
	Variable   *Variable
	From, Name string
	Namespace  bool
}

// ExportEntry offers, as Name, either Variable or, if that is nil, the export Import or the Namespace of the
// module From.
type ExportEntry struct {
	Name         string
	Variable     *Variable
	From, Import string
	Namespace    bool
	Offset       int
}
