package scope

import (
	"math"

	"github.com/grafana/sobek/ast"
)

// maxDepth bounds the height of the syntax tree, so that its readers may recurse. The parser limits nesting,
// but builds chains such as a+b+c+… in a loop.
const maxDepth = 30000

// never is the end of a dead zone that the resolver has not yet seen end.
const never = math.MaxInt

// A resolver walks the tree once, in the order of evaluation, opening scopes and noting declarations and
// mentions. A name can be declared after its use, so the mentions are resolved afterwards, by finish.
type resolver struct {
	*Program
	opts Options

	scope *Scope
	place
	depth int
	// clock ticks at each mention, which is therefore refs[clock-1]. Within one function, what has a later
	// time runs later, unless a switch jumps over it.
	clock int

	allScopes      []*Scope
	vars           []varDeclaration
	blockFunctions []*Function
	evalCalls      []*Scope
	hoisted        map[string]*Variable // by name, what a sloppy eval declares outside itself
	exported       map[string]bool
}

// place is the part of the resolver's position that each function starts afresh.
type place struct {
	fn       *Function
	strict   bool
	inParams bool
	labels   []label
}

type label struct {
	name   string
	isLoop bool
}

// varDeclaration is a var, to be checked against the scopes that it is hoisted through.
type varDeclaration struct {
	name   string
	offset int
	scope  *Scope
}

func newResolver(name, source string, opts Options) *resolver {
	return &resolver{opts: opts, Program: &Program{
		Name: name, Source: source, base: 1,
		refs:      make([]Ref, 0, len(source)/24),
		refAt:     make([]int32, len(source)+1),
		scopes:    map[ast.Node]*Scope{},
		functions: map[ast.Node]*Function{},
		classes:   map[*ast.ClassLiteral]*Class{},
		evals:     map[*ast.CallExpression]*Scope{},
	}}
}

// program walks the top level.
func (r *resolver) program(statements []ast.Statement) {
	top := &Function{Statements: statements, End: len(r.Source), Simple: true}
	top.Receiver = top
	kind := ScriptScope
	switch r.opts.Goal {
	case Module:
		top.Kind, kind, r.strict = ModuleCode, ModuleScope, true
		r.Module, r.exported = &Linkage{}, map[string]bool{}
	case FunctionBody:
		top.Kind, kind = Ordinary, FunctionScope
	case Eval:
		top.Kind, kind, r.hoisted = EvalCode, EvalScope, map[string]*Variable{}
		if outer := r.opts.Outer; outer != nil {
			top.Parent, top.Receiver, r.strict = outer.Function, outer.Function.Receiver, outer.strict
		}
	}
	r.strict = r.strict || r.useStrict(statements) != nil
	top.Strict = r.strict
	r.Top, r.fn, r.Functions = top, top, []*Function{top}
	top.Scope = r.open(kind, nil, 0, len(r.Source))
	top.Scope.Parent, top.Body = r.opts.Outer, top.Scope
	if r.opts.Goal == FunctionBody {
		top.Length = len(r.opts.Params)
		for _, name := range r.opts.Params {
			top.Params = append(top.Params, top.Scope.add(name, Parameter, 0))
		}
	}
	r.statements(statements)
}

// open enters a new scope, which ScopeOf will give for node.
func (r *resolver) open(kind Kind, node ast.Node, start, end int) *Scope {
	s := &Scope{Kind: kind, Parent: r.scope, Function: r.fn, Start: start, End: end, strict: r.strict, entered: r.clock}
	if r.scope != nil {
		r.scope.Children = append(r.scope.Children, s)
	}
	if node != nil {
		r.scopes[node] = s
	}
	r.allScopes = append(r.allScopes, s)
	r.scope = s
	return s
}

func (r *resolver) close() { r.scope = r.scope.Parent }

func (r *resolver) descend() {
	if r.depth++; r.depth > maxDepth {
		r.failAt(r.fn.Start, "Maximum nesting depth exceeded")
	}
}

// mention notes a use of a name. The Ref is valid until the next one.
func (r *resolver) mention(id *ast.Identifier, write bool) *Ref {
	if r.opts.Word != nil {
		r.opts.Word(id.Name.String(), false)
	}
	r.refs = append(r.refs, Ref{id: id, scope: r.scope, write: write})
	r.clock++
	r.refAt[r.Offset(id.Idx)] = int32(r.clock)
	return &r.refs[r.clock-1]
}

// finish resolves the mentions, now that all declarations are known, and lays out the environments.
func (r *resolver) finish() {
	r.checkVars()
	r.hoistBlockFunctions()
	if r.Module != nil {
		r.resolveExports()
	}
	for _, f := range r.Functions {
		copyShadowedParameters(f)
	}
	for _, s := range r.evalCalls {
		admitEvalVars(s)
	}
	for i := range r.refs {
		if ref := &r.refs[i]; ref.Variable == nil {
			r.resolve(ref, i+1)
		}
	}
	for _, s := range r.evalCalls {
		exposeToEval(s)
	}
	for _, s := range r.allScopes {
		layOut(s)
	}
}

// resolve finds the variable of a mention made at the given time.
func (r *resolver) resolve(ref *Ref, time int) {
	name := ref.id.Name.String()
	if offset := r.Offset(ref.id.Idx); r.Source[offset] == '#' {
		r.resolvePrivate(ref, "#"+name, offset)
		return
	}
	from := ref.scope.Function
	for s := ref.scope; s != nil; s = s.Parent {
		v := s.find(name)
		if s.Object != nil && (v == nil || v.Kind == FunctionName) {
			ref.Objects = append(ref.Objects, s.Object)
			use(s.Object, from)
		}
		if v != nil {
			ref.Variable = v
			use(v, from)
			v.Assigned = v.Assigned || ref.write
			if len(ref.Objects) > 0 {
				capture(v)
			}
			// The times of an outer program mean nothing in an eval.
			if v.Kind == Import || v.ready != 0 && (time <= v.ready || s.Kind == SwitchScope || s.seenByEval) {
				ref.Check, v.DeadZone = true, true
			}
			return
		}
		if s.Kind == FunctionScope {
			time = s.Function.created + 1
		}
	}
}

func (r *resolver) resolvePrivate(ref *Ref, name string, offset int) {
	for s := ref.scope; s != nil; s = s.Parent {
		if s.Kind == ClassScope && (offset >= s.privateAt || s.seenByEval) {
			if ref.Variable = s.Lookup(name); ref.Variable != nil {
				use(ref.Variable, ref.scope.Function)
				return
			}
		}
	}
	r.failAt(offset, "Private field '%s' must be declared in an enclosing class", name)
}

// find is Lookup, but also declares a function's arguments object or own name when first asked for them.
func (s *Scope) find(name string) *Variable {
	v := s.Lookup(name)
	if s.Kind != FunctionScope {
		return v
	}
	f := s.Function
	if name == "arguments" && f.Kind != Arrow && f.Kind != Initializer {
		if v == nil {
			v = s.add(name, Arguments, f.ParamsAt)
		}
		if v.Kind == Arguments || v.Kind == Var && !v.IsFunction {
			f.Arguments = v
		}
	}
	if v == nil && f.named && name == f.Name {
		v = s.add(name, FunctionName, f.Start)
		f.Self = v
	}
	return v
}

// use notes that the code of from mentions v.
func use(v *Variable, from *Function) {
	v.Used = true
	if v.Scope.Function == from {
		return
	}
	capture(v)
	if v.mentioner != from {
		v.mentioner = from
		from.mentions = append(from.mentions, v)
	}
}

func capture(v *Variable) {
	if v.Storage == InFrame {
		v.Storage = InEnvironment
	}
}

// useImplicit notes that the code of from needs its receiver's This, NewTarget or Callee.
func useImplicit(from *Function, kinds ...VariableKind) {
	f := from.Receiver
	if f.Kind <= EvalCode {
		return
	}
	for _, kind := range kinds {
		field, name := &f.This, "this"
		switch kind {
		case NewTarget:
			field, name = &f.NewTarget, ".new.target"
		case Callee:
			field, name = &f.Callee, ".this_function"
		}
		if *field == nil {
			*field = f.Scope.add(name, kind, f.ParamsAt)
		}
		use(*field, from)
	}
}

func copyShadowedParameters(f *Function) {
	if f.Body == f.Scope {
		return
	}
	for _, v := range f.Body.Variables {
		if v.Kind == Var && !v.IsFunction && (v.Name == "arguments" || f.Scope.Lookup(v.Name) != nil) {
			if v.CopyOf = f.Scope.find(v.Name); v.CopyOf != nil {
				v.CopyOf.Used = true
			}
		}
	}
}

// varScopeOfEval returns the scope that takes the var declarations of a sloppy eval called in s, or nil for
// the global object.
func varScopeOfEval(s *Scope) *Scope {
	for s != nil && s.Kind != FunctionScope && s.Kind != BodyScope {
		s = s.Parent
	}
	return s
}

// admitEvalVars makes room for the variables that a direct eval in s may declare.
func admitEvalVars(s *Scope) {
	if target := varScopeOfEval(s); !s.strict && target != nil && target.Object == nil {
		target.Object = target.add(".eval_vars", EvalVars, target.Start)
	}
}

// exposeToEval assumes that a direct eval in s reads and writes everything in sight.
func exposeToEval(s *Scope) {
	from := s.Function
	useImplicit(from, This, NewTarget, Callee)
	from.Receiver.Scope.find("arguments")
	for ; s != nil; s = s.Parent {
		if s.Function.named {
			s.find(s.Function.Name)
		}
		s.seenByEval = true
		for _, v := range s.Variables {
			use(v, from)
			capture(v)
			v.Assigned = true
			v.DeadZone = v.DeadZone || v.ready != 0
		}
	}
}

// layOut numbers the slots of a scope's environment.
func layOut(s *Scope) {
	mapped := s.Kind == FunctionScope && s.Function.MapsArguments()
	for _, v := range s.Variables {
		switch {
		case mapped && v.Kind == Parameter:
			v.Assigned = true
			capture(v)
		case s.hasClosure && (v.Kind == CatchName || s.Kind == EvalScope && v.ready != 0):
			// V8 keeps these in an environment even if no closure mentions them, so any closure retains them.
			capture(v)
		}
		if v.Storage == InEnvironment {
			v.Slot = len(s.Slots)
			s.Slots = append(s.Slots, v)
		}
	}
}
