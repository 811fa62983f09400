package scope

import "github.com/grafana/sobek/ast"

// checkName rejects an identifier that is a reserved word where it stands.
func (r *resolver) checkName(id *ast.Identifier) {
	switch id.Name {
	case "implements", "interface", "let", "package", "private", "protected", "public", "static":
		if r.strict {
			r.fail(id, "Unexpected strict mode reserved word")
		}
	case "yield":
		if r.strict || r.fn.Generator || r.inArrowParamsOf(func(f *Function) bool { return f.Generator }) {
			r.fail(id, "Unexpected reserved word")
		}
	case "await":
		reserves := func(f *Function) bool { return f.Async || f.Class != nil && f == f.Class.Statics }
		if r.Module != nil || reserves(r.fn) || r.inArrowParamsOf(reserves) {
			r.fail(id, "Unexpected reserved word")
		}
	}
}

// inArrowParamsOf reports whether this is the parameter list of an arrow in a function that satisfies test.
// Such a list reserves the words that the function does.
func (r *resolver) inArrowParamsOf(test func(*Function) bool) bool {
	return r.inParams && r.fn.Kind == Arrow && test(r.fn.Parent)
}

// checkTarget rejects an identifier that cannot be declared or assigned.
func (r *resolver) checkTarget(id *ast.Identifier) {
	r.checkName(id)
	if r.strict && (id.Name == "eval" || id.Name == "arguments") {
		r.fail(id, "Unexpected eval or arguments in strict mode")
	}
}

func (r *resolver) redeclared(name string, offset int) {
	r.failAt(offset, "Identifier '%s' has already been declared", name)
}

// declareLexical adds a variable to the current scope, which must not have the name yet.
func (r *resolver) declareLexical(name string, kind VariableKind, offset int) *Variable {
	s := r.scope
	// A function's body and a catch block may not shadow their parameters.
	sharesNames := s.Kind == BodyScope && s == r.fn.Body || s.Kind == BlockScope && s.Parent.Kind == CatchScope && s.End == s.Parent.End
	if s.Lookup(name) != nil || sharesNames && isParameter(s.Parent.Lookup(name)) {
		r.redeclared(name, offset)
	}
	v := s.add(name, kind, offset)
	if s.Kind == ScriptScope {
		v.Storage = Global
	}
	return v
}

func isParameter(v *Variable) bool {
	return v != nil && (v.Kind == Parameter || v.Scope.Kind == CatchScope)
}

// declareVar adds a var to the nearest scope that holds those, unless it is there already.
func (r *resolver) declareVar(name string, offset int) *Variable {
	r.vars = append(r.vars, varDeclaration{name, offset, r.scope})
	v, _ := r.hoist(r.scope, name, offset)
	return v
}

func (r *resolver) hoist(s *Scope, name string, offset int) (v *Variable, isNew bool) {
	for !s.holdsVars() {
		s = s.Parent
	}
	if s.Kind == EvalScope && !s.strict {
		return r.hoistFromEval(name, offset)
	}
	if v = s.Lookup(name); v != nil {
		return v, false
	}
	v = s.add(name, Var, offset)
	if s.Kind == ScriptScope {
		v.Storage = Global
		r.Hoisted = append(r.Hoisted, v)
	}
	return v, true
}

// hoistFromEval declares a var of a sloppy eval in its caller. The variable joins no scope: mentions find it
// by name, in the object that holds it.
func (r *resolver) hoistFromEval(name string, offset int) (v *Variable, isNew bool) {
	if v = r.hoisted[name]; v != nil {
		return v, false
	}
	v = &Variable{Name: name, Kind: Var, Storage: Global, Scope: r.Top.Scope, Offset: offset}
	if target := varScopeOfEval(r.opts.Outer); target != nil {
		if outer := target.Lookup(name); outer != nil && outer.Kind != FunctionName {
			return outer, false
		}
		v.Storage, r.EvalVars = InEvalVars, target.Object
	}
	r.hoisted[name] = v
	r.Hoisted = append(r.Hoisted, v)
	return v, true
}

// blocksVar reports whether a var of that name, hoisted from s, would meet a lexical declaration.
func blocksVar(s *Scope, name string) bool {
	leftEval := false
	for ; s != nil; s = s.Parent {
		if v := s.Lookup(name); v != nil {
			switch v.Kind {
			case Let, Const, BlockFunction, Import:
				return true
			case Parameter, Arguments:
				// The vars of an eval among the parameters go outside them.
				if leftEval && !s.Function.Simple {
					return true
				}
			}
		}
		if s.Kind == EvalScope && !s.strict {
			leftEval = true
		} else if s.holdsVars() {
			break
		}
	}
	return false
}

func (r *resolver) checkVars() {
	for _, d := range r.vars {
		if blocksVar(d.scope, d.name) {
			r.redeclared(d.name, d.offset)
		}
	}
}

// declareFunction binds a function declaration in the current scope.
func (r *resolver) declareFunction(f *Function, offset int) {
	s := r.scope
	isPlain := func(f *Function) bool { return !f.Async && !f.Generator }
	switch {
	case s.Kind == ModuleScope:
		f.Binding = r.declareLexical(f.Name, Let, offset)
	case s.holdsVars():
		f.Binding = r.declareVar(f.Name, offset)
		f.Binding.Assigned = f.Binding.Assigned || f.Binding.IsFunction || f.Binding.Kind == Parameter
	default:
		if !r.strict && isPlain(f) {
			r.blockFunctions = append(r.blockFunctions, f)
			// Sloppy code may declare a plain function twice in a block.
			for i := len(s.Declared) - 1; i >= 0 && f.Binding == nil && s.Lookup(f.Name) != nil; i-- {
				if twin := s.Declared[i]; twin.Name == f.Name && isPlain(twin) {
					f.Binding = twin.Binding
				}
			}
		}
		if f.Binding == nil {
			f.Binding = r.declareLexical(f.Name, BlockFunction, offset)
		}
	}
	f.Binding.IsFunction = true
	f.created = s.entered
	s.Declared = append(s.Declared, f)
}

// hoistBlockFunctions gives each function in a sloppy block a var too, where one would be legal (Annex B.3.2).
func (r *resolver) hoistBlockFunctions() {
	for _, f := range r.blockFunctions {
		block := f.Binding.Scope
		if blocksVar(block.Parent, f.Name) || isParameter(f.Parent.Scope.Lookup(f.Name)) {
			continue
		}
		v, isNew := r.hoist(block, f.Name, f.Binding.Offset)
		v.AnnexB = v.AnnexB || isNew
		v.Assigned, f.Binding.Used = true, true
		f.VarCopy = v
	}
}

// bind declares the names in a binding target, as kind.
func (r *resolver) bind(target ast.Expression, kind VariableKind, initialized bool) {
	r.pattern(target, func(leaf ast.Expression) {
		id, ok := leaf.(*ast.Identifier)
		if !ok {
			r.fail(leaf, "Invalid destructuring binding target")
		}
		r.bindName(id, kind, initialized)
	})
}

func (r *resolver) bindName(id *ast.Identifier, kind VariableKind, initialized bool) {
	r.checkTarget(id)
	name, offset := id.Name.String(), r.Offset(id.Idx)
	var v *Variable
	switch kind {
	case Var:
		// The initialiser is an assignment, which a with statement or a catch parameter can intercept.
		if v = r.declareVar(name, offset); initialized {
			r.mention(id, true)
			return
		}
	case Parameter:
		if v = r.scope.Lookup(name); v == nil {
			v = r.scope.add(name, Parameter, offset)
		} else if r.strict || !r.fn.Simple || r.fn.Kind != Ordinary {
			r.fail(id, "Duplicate parameter name not allowed in this context")
		}
		if r.fn.Simple {
			r.fn.Params = append(r.fn.Params, v)
		}
	default:
		if name == "let" && r.scope.Kind != CatchScope {
			r.fail(id, "let is disallowed as a lexically bound name")
		}
		v = r.declareLexical(name, kind, offset)
	}
	r.mention(id, false).Variable = v
	if kind == Let || kind == Const || kind == Parameter && !r.fn.Simple {
		v.ready = r.clock
	}
}

// pattern walks a destructuring pattern in the order of evaluation, and gives each target to leaf.
func (r *resolver) pattern(target ast.Expression, leaf func(ast.Expression)) {
	element := func(e ast.Expression) {
		if withDefault, ok := e.(*ast.AssignExpression); ok {
			r.expression(withDefault.Right)
			e = withDefault.Left
		}
		r.pattern(e, leaf)
	}
	switch p := target.(type) {
	case nil:
	case *ast.ArrayPattern:
		for _, e := range p.Elements {
			element(e)
		}
		r.pattern(p.Rest, leaf)
	case *ast.ObjectPattern:
		for _, property := range p.Properties {
			switch property := property.(type) {
			case *ast.PropertyShort:
				r.expression(property.Initializer)
				leaf(&property.Name)
			case *ast.PropertyKeyed:
				r.expression(property.Key)
				element(property.Value)
			}
		}
		if p.Rest != nil {
			leaf(p.Rest)
			if r.followedBy(r.Offset(p.Rest.Idx1()), ",") {
				r.fail(p.Rest, "Rest element must be last element")
			}
		}
	default:
		leaf(target)
	}
}

// boundNames calls visit for each identifier that a binding target declares.
func boundNames(target ast.Expression, visit func(*ast.Identifier)) {
	switch t := target.(type) {
	case *ast.Identifier:
		visit(t)
	case *ast.PropertyShort:
		visit(&t.Name)
	case *ast.PropertyKeyed:
		boundNames(t.Value, visit)
	case *ast.AssignExpression:
		boundNames(t.Left, visit)
	case *ast.ArrayPattern:
		for _, e := range t.Elements {
			boundNames(e, visit)
		}
		boundNames(t.Rest, visit)
	case *ast.ObjectPattern:
		for _, p := range t.Properties {
			boundNames(p, visit)
		}
		boundNames(t.Rest, visit)
	}
}
