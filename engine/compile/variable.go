package compile

import (
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/unistring"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

func nameOf(v *scope.Variable) Text { return unistring.NewFromString(v.Name) }

// isBoxed reports whether a variable's slot holds a box that modules share.
func isBoxed(v *scope.Variable) bool { return v.Exported || v.Kind == scope.Import }

// scopeState is what leaving a scope restores.
type scopeState struct {
	top, environment register
	number           int
}

func (c *compiler) leave(s scopeState) {
	c.top, c.environment, c.scopeNumber = s.top, s.environment, s.number
}

// enter starts a scope, which may be nil. Pass the result to leave.
func (c *compiler) enter(s *scope.Scope) scopeState {
	outer := scopeState{c.top, c.environment, c.scopeNumber}
	if s != nil {
		c.assignRegisters(s)
		c.newEnvironment(s)
		c.startVariables(s, false)
		c.declareFunctions(s)
	}
	return outer
}

func (c *compiler) assignRegisters(s *scope.Scope) {
	for _, v := range s.Variables {
		if _, has := c.variables[v]; !has && v.Storage == scope.InFrame {
			c.bindRegister(v, c.temp())
		}
	}
}

func (c *compiler) bindRegister(v *scope.Variable, r register) {
	c.variables[v], c.isVariable[r] = r, true
}

func (c *compiler) newEnvironment(s *scope.Scope) {
	if !s.HasEnvironment() {
		return
	}
	names := make([]string, len(s.Slots))
	for i, v := range s.Slots {
		names[i] = v.Name
	}
	r := c.temp()
	c.scopeNumber, c.Scopes = len(c.Scopes), append(c.Scopes, names)
	c.withValue(c.opD(NewEnvironment, r, c.environment, c.scopeNumber), heap.Value(len(names)))
	c.setEnvironment(s, r)
}

func (c *compiler) setEnvironment(s *scope.Scope, r register) {
	if c.environments == nil {
		c.environments = map[*scope.Scope]register{}
	}
	c.environment, c.environments[s] = r, r
}

// startVariables gives the variables of a scope their values from before their declarations.
func (c *compiler) startVariables(s *scope.Scope, cleared bool) {
	for _, v := range s.Variables {
		if v.Storage <= scope.InEnvironment && v != c.source.Arguments {
			c.startVariable(v, cleared)
		}
	}
}

func (c *compiler) startVariable(v *scope.Variable, cleared bool) {
	defer c.release(c.top)
	switch {
	case v.Kind == scope.EvalVars:
		object := c.emptyObject()
		c.op(SetPrototype, c.constantTemp(heap.Null), object, 0)
		c.initialize(v, object)
	case v.CopyOf != nil:
		c.initialize(v, c.variable(v.CopyOf, false, discard))
	case v.DeadZone && v.Kind != scope.Import:
		c.initializeWith(v, func(r register) { c.constant(r, heap.Hole) })
	case v.Kind == scope.Var && v.Storage == scope.InFrame && !cleared:
		c.constant(c.variables[v], heap.Undefined)
	}
}

func (c *compiler) declareFunctions(s *scope.Scope) {
	for _, f := range s.Declared {
		c.declareFunction(f)
	}
}

func (c *compiler) declareFunction(f *scope.Function) {
	defer c.release(c.top)
	if v := f.Binding; v.Storage == scope.Global {
		r := c.temp()
		c.closure(f, r)
		c.withText(c.opX(InitGlobal, InitFunction, r, 0, 0), nameOf(v))
		return
	}
	c.initializeWith(f.Binding, func(r register) { c.closure(f, r) })
}

// variable returns a register with the value of v: its own, or dst, or if that is discard a new one.
func (c *compiler) variable(v *scope.Variable, check bool, dst register) register {
	if v.Storage == scope.InFrame {
		r := c.variables[v]
		if check {
			c.withText(c.op(CheckHole, r, 0, 0), nameOf(v))
		}
		return r
	}
	if dst == discard {
		dst = c.temp()
	}
	switch {
	case v.Storage == scope.Global:
		c.site(GetGlobal, dst, 0, nameOf(v))
	case isBoxed(v):
		defer c.release(c.top)
		c.withText(c.op(GetBox, dst, c.box(v), 0), nameOf(v))
	default:
		c.slot(GetVariable, GetOuter, dst, v)
	}
	return dst
}

func (c *compiler) box(v *scope.Variable) register {
	r := c.temp()
	c.slot(GetVariable, GetOuter, r, v)
	return r
}

// slot emits an access to the environment slot of v.
func (c *compiler) slot(own, outer Op, a register, v *scope.Variable) {
	if environment, ok := c.environments[v.Scope]; ok {
		c.opD(own, a, environment, v.Slot)
	} else {
		c.opD(outer, a, register(c.source.Scope.Parent.Hops(v.Scope)), v.Slot)
	}
}

// initialize stores in v with no checks.
func (c *compiler) initialize(v *scope.Variable, value register) {
	defer c.release(c.top)
	switch {
	case v.Storage == scope.InFrame:
		c.move(c.variables[v], value)
	case v.Storage == scope.InEvalVars:
		c.withText(c.op(SetBinding, value, c.variable(c.program.EvalVars, false, discard), 0), nameOf(v))
	case v.Storage == scope.Global && v.Kind == scope.Var:
		c.site(SetGlobal, value, 0, nameOf(v))
	case v.Storage == scope.Global:
		c.withText(c.op(InitGlobal, value, 0, 0), nameOf(v))
	case isBoxed(v):
		c.op(SetBox, value, c.box(v), 0)
	default:
		c.slot(SetVariable, SetOuter, value, v)
	}
}

// initializeWith is initialize for a value that can be made in the variable's own register.
func (c *compiler) initializeWith(v *scope.Variable, produce func(dst register)) {
	if v.Storage == scope.InFrame {
		produce(c.variables[v])
		return
	}
	defer c.release(c.top)
	r := c.temp()
	produce(r)
	c.initialize(v, r)
}

// static returns a register with the value of a name, leaving aside with and eval.
func (c *compiler) static(id *ast.Identifier, dst register, quiet bool) register {
	ref := c.program.Ref(id)
	if ref.Variable != nil && ref.Variable.Storage != scope.Global {
		if ref.Check {
			c.at(id.Idx)
		}
		return c.variable(ref.Variable, ref.Check, dst)
	}
	if dst == discard {
		dst = c.temp()
	}
	if id.Name == "undefined" {
		c.constant(dst, heap.Undefined)
		return dst
	}
	c.at(id.Idx)
	c.site(GetGlobal, dst, 0, id.Name)
	c.Sites[len(c.Sites)-1].Quiet = quiet
	return dst
}

// assignStatic assigns to a name, leaving aside with and eval.
func (c *compiler) assignStatic(id *ast.Identifier, value register) {
	ref := c.program.Ref(id)
	v := ref.Variable
	c.at(id.Idx)
	if v == nil || v.Storage == scope.Global {
		c.site(SetGlobal, value, 0, id.Name)
		return
	}
	defer c.release(c.top)
	if ref.Check && v.Kind != scope.Import {
		c.variable(v, true, discard)
	}
	switch {
	case v.Kind == scope.Const, v.Kind == scope.Import, v.Kind == scope.FunctionName && c.Strict:
		c.throwError(TypeError, "Assignment to constant variable.")
	case v.Kind != scope.FunctionName:
		c.initialize(v, value)
	}
}

// ownRegister returns the register of the variable that e names, if assigning to e is just writing that.
func (c *compiler) ownRegister(e ast.Expression) (register, bool) {
	id, ok := e.(*ast.Identifier)
	if !ok {
		return 0, false
	}
	ref := c.program.Ref(id)
	v := ref.Variable
	if v == nil || v.Storage != scope.InFrame || ref.Check || v.Kind == scope.Const || v.Kind == scope.FunctionName {
		return 0, false
	}
	return c.variables[v], true
}

// findHolder gives holder the object of a with statement or an
// eval that has the name, or else undefined.
func (c *compiler) findHolder(id *ast.Identifier, holder register) {
	var found label
	for _, v := range c.program.Ref(id).Objects {
		var next label
		c.move(holder, c.variable(v, false, holder))
		unscopables := register(0)
		if v.Kind == scope.WithObject {
			unscopables = 1
		}
		c.withText(c.jump(JumpNoBinding, holder, unscopables, &next), id.Name)
		c.goTo(&found)
		c.place(&next)
	}
	c.constant(holder, heap.Undefined)
	c.place(&found)
}

// either emits code for when findHolder found an object, and for when it did not.
func (c *compiler) either(holder register, dynamic, static func()) {
	var otherwise, done label
	c.jumpK(JumpIs, holder, heap.Undefined, &otherwise)
	dynamic()
	c.goTo(&done)
	c.place(&otherwise)
	static()
	c.place(&done)
}

func (c *compiler) loadFrom(holder register, id *ast.Identifier, dst register, quiet bool) {
	c.either(holder,
		func() { c.withText(c.op(GetBinding, dst, holder, 0), id.Name) },
		func() { c.move(dst, c.static(id, dst, quiet)) })
}

// identifier returns a register with the value of a name, as variable does.
func (c *compiler) identifier(id *ast.Identifier, dst register, quiet bool) register {
	if len(c.program.Ref(id).Objects) == 0 {
		return c.static(id, dst, quiet)
	}
	if dst == discard {
		dst = c.temp()
	}
	defer c.release(c.top)
	holder := c.temp()
	c.findHolder(id, holder)
	c.loadFrom(holder, id, dst, quiet)
	return dst
}

// this returns a register with the value of this, as variable does.
func (c *compiler) this(dst register) register {
	receiver := c.source.Receiver
	if receiver.This != nil {
		return c.variable(receiver.This, receiver.Kind == scope.DerivedConstructor, dst)
	}
	if dst == discard {
		dst = c.temp()
	}
	if receiver.Kind == scope.ModuleCode {
		c.constant(dst, heap.Undefined)
	} else {
		c.op(GlobalThis, dst, 0, 0)
	}
	return dst
}
