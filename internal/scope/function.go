package scope

import (
	"strconv"
	"strings"

	"github.com/grafana/sobek/ast"
)

// register adds f to the program, nested in the current function.
func (r *resolver) register(f *Function) *Function {
	f.Parent, f.Receiver, f.Strict, f.created = r.fn, f, r.strict, r.clock
	if f.Kind == Arrow {
		f.Receiver = r.fn.Receiver
	}
	if f.Node != nil {
		r.functions[f.Node] = f
	}
	r.fn.Children = append(r.fn.Children, f)
	r.Functions = append(r.Functions, f)
	for s := r.scope; s != nil && s.Function == r.fn && !s.hasClosure; s = s.Parent {
		s.hasClosure = true
	}
	return f
}

func (r *resolver) newFunction(n *ast.FunctionLiteral, kind FunctionKind) *Function {
	f := &Function{
		Kind: kind, Async: n.Async, Generator: n.Generator,
		Node: n, Parameters: n.ParameterList, Statements: n.Body.List,
		Start: r.Offset(n.Function), End: r.Offset(n.Body.RightBrace) + 1, ParamsAt: r.Offset(n.ParameterList.Opening),
	}
	if n.Name != nil {
		f.Name = n.Name.Name.String()
	}
	// The parser starts an exported function at the word export.
	for _, word := range [...]string{"export", "default"} {
		if kind == Ordinary && strings.HasPrefix(r.Source[f.Start:], word) {
			f.Start = r.nextToken(f.Start + len(word))
		}
	}
	return r.register(f)
}

func (r *resolver) functionDeclaration(n *ast.FunctionLiteral) {
	r.checkTarget(n.Name)
	f := r.newFunction(n, Ordinary)
	r.declareFunction(f, r.Offset(n.Name.Idx))
	r.function(f)
}

func (r *resolver) arrow(n *ast.ArrowFunctionLiteral) {
	f := &Function{Kind: Arrow, Async: n.Async, Node: n, Parameters: n.ParameterList, Start: r.Offset(n.Start), End: r.Offset(n.End)}
	f.ParamsAt = f.Start
	switch body := n.Body.(type) {
	case *ast.BlockStatement:
		f.Statements = body.List
	case *ast.ExpressionBody:
		f.Statements = []ast.Statement{&ast.ReturnStatement{Return: n.Start, Argument: body.Expression}}
	}
	r.function(r.register(f))
}

// enter moves into f, and returns the place to go back to.
func (r *resolver) enter(f *Function) place {
	outer := r.place
	r.place = place{fn: f, strict: f.Strict}
	if f.Scope == nil {
		f.Scope = r.open(FunctionScope, nil, f.ParamsAt, f.End)
		f.Body = f.Scope
	}
	r.scope = f.Scope
	return outer
}

func (r *resolver) leave(outer place) {
	r.scope, r.place = r.fn.Scope.Parent, outer
}

// function walks the parameters and body of f.
func (r *resolver) function(f *Function) {
	params := f.Parameters
	f.Simple, f.Length = params.Rest == nil, len(params.List)
	for i, p := range params.List {
		if p.Initializer != nil {
			f.Length = min(f.Length, i)
		}
		if _, isName := p.Target.(*ast.Identifier); !isName || p.Initializer != nil {
			f.Simple = false
		}
	}
	if directive := r.useStrict(f.Statements); directive != nil {
		if !f.Simple {
			r.fail(directive, "Illegal 'use strict' directive in function with non-simple parameter list")
		}
		f.Strict = true
	}
	defer r.leave(r.enter(f))
	// A declaration's name is reserved or not as in the code around it, but by the function's own strictness.
	if n, ok := f.Node.(*ast.FunctionLiteral); ok && n.Name != nil && (f.named || f.Strict && f.Name != "await") {
		r.checkTarget(n.Name)
	}
	if f.Kind == DerivedConstructor {
		useImplicit(f, This)
	}
	r.inParams = true
	r.bindings(params.List, Parameter)
	r.bind(params.Rest, Parameter, true)
	r.inParams = false
	if !f.Simple {
		f.Body = r.open(BodyScope, nil, f.ParamsAt, f.End)
	}
	r.statements(f.Statements)
}

func methodKind(kind ast.PropertyKind) FunctionKind {
	switch kind {
	case ast.PropertyKindGet:
		return Getter
	case ast.PropertyKindSet:
		return Setter
	}
	return Method
}

func (r *resolver) class(n *ast.ClassLiteral) {
	wasStrict := r.strict
	r.strict = true
	c := &Class{Node: n, Scope: r.open(ClassScope, n, r.Offset(n.Class), r.Offset(n.RightBrace)+1)}
	r.classes[n] = c
	if n.Name != nil {
		r.checkTarget(n.Name)
		c.Self = c.Scope.add(n.Name.Name.String(), Const, r.Offset(n.Name.Idx))
	}
	r.expression(n.SuperClass)
	c.Scope.privateAt = c.Scope.End
	if len(n.Body) > 0 {
		c.Scope.privateAt = r.Offset(n.Body[0].Idx0())
	}
	// No method or initialiser can run before all the keys are computed and the name is bound.
	for _, element := range n.Body {
		r.elementKey(c, element)
	}
	if c.Self != nil {
		r.mention(n.Name, false).Variable = c.Self
		c.Self.ready = r.clock
	}
	constructorKind := BaseConstructor
	if n.SuperClass != nil {
		constructorKind = DerivedConstructor
	}
	for _, element := range n.Body {
		r.elementBody(c, element, constructorKind)
	}
	if c.Constructor == nil {
		c.Constructor = r.implied(c, constructorKind)
	}
	if c.Self != nil {
		c.Constructor.Name = c.Self.Name
	}
	// A constructor installs the private methods.
	for _, v := range c.Privates {
		if !v.Static {
			use(v, c.Constructor)
		}
	}
	r.close()
	r.strict = wasStrict
}

func (r *resolver) elementKey(c *Class, element ast.ClassElement) {
	switch e := element.(type) {
	case *ast.MethodDefinition:
		if private, ok := e.Key.(*ast.PrivateIdentifier); ok && !e.Computed {
			r.declarePrivate(c, private, e.Kind, e.Static)
		} else {
			r.key(e.Key)
		}
	case *ast.FieldDefinition:
		if private, ok := e.Key.(*ast.PrivateIdentifier); ok && !e.Computed {
			r.declarePrivate(c, private, ast.PropertyKindValue, e.Static)
			return
		}
		r.key(e.Key)
		if e.Computed {
			if c.FieldKeys == nil {
				c.FieldKeys = map[*ast.FieldDefinition]*Variable{}
			}
			c.FieldKeys[e] = c.Scope.add(".class-field-"+strconv.Itoa(len(c.FieldKeys)+1), FieldKey, r.Offset(e.Idx))
		}
	}
}

func (r *resolver) declarePrivate(c *Class, id *ast.PrivateIdentifier, property ast.PropertyKind, static bool) {
	const getter, setter = 1, 2
	name := "#" + id.Name.String()
	if name == "#constructor" {
		r.fail(id, "Classes may not have a field named '#constructor'")
	}
	kind, half := PrivateAccessor, uint8(getter|setter)
	switch property {
	case ast.PropertyKindValue:
		kind = PrivateField
	case ast.PropertyKindMethod:
		kind = PrivateMethod
	case ast.PropertyKindGet:
		half = getter
	case ast.PropertyKindSet:
		half = setter
	}
	v := c.Scope.Lookup(name)
	if v == nil {
		v = c.Scope.add(name, kind, r.Offset(id.Idx))
		v.Static, v.Storage = static, InEnvironment
		c.Privates = append(c.Privates, v)
	} else if v.accessors&half != 0 || v.Static != static {
		r.redeclared(name, r.Offset(id.Idx))
	}
	v.accessors |= half
	r.mention(&id.Identifier, false).Variable = v
}

func (r *resolver) elementBody(c *Class, element ast.ClassElement, constructorKind FunctionKind) {
	switch e := element.(type) {
	case *ast.MethodDefinition:
		if e.Static || e.Computed || !isKey(e.Key, "constructor") {
			r.function(r.newFunction(e.Body, methodKind(e.Kind)))
			return
		}
		if c.Constructor != nil {
			r.fail(e, "A class may only have one constructor")
		}
		c.Constructor = r.newFunction(e.Body, constructorKind)
		c.Constructor.Class = c
		r.function(c.Constructor)
	case *ast.FieldDefinition:
		defer r.leave(r.enter(r.initializer(c, e.Static)))
		if key := c.FieldKeys[e]; key != nil {
			use(key, r.fn)
		} else if private, ok := e.Key.(*ast.PrivateIdentifier); ok {
			use(r.Ref(&private.Identifier).Variable, r.fn)
		}
		r.expression(e.Initializer)
	case *ast.ClassStaticBlock:
		defer r.leave(r.enter(r.initializer(c, true)))
		r.open(BodyScope, e, r.Offset(e.Static), r.Offset(e.Block.RightBrace)+1)
		r.statements(e.Block.List)
	}
}

// initializer returns the function that runs a class's static elements or its instance fields.
func (r *resolver) initializer(c *Class, static bool) *Function {
	f := &c.Fields
	if static {
		f = &c.Statics
	}
	if *f == nil {
		*f = r.implied(c, Initializer)
		useImplicit(*f, This)
	}
	return *f
}

// implied makes a function that a class has without spelling it out.
func (r *resolver) implied(c *Class, kind FunctionKind) *Function {
	f := r.register(&Function{Kind: kind, Class: c, Simple: true, Start: c.Scope.Start, ParamsAt: c.Scope.Start, End: c.Scope.End})
	r.leave(r.enter(f))
	if kind == DerivedConstructor {
		useImplicit(f, This, NewTarget, Callee)
	}
	return f
}
