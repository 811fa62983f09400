package compile

import (
	"github.com/grafana/sobek/ast"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

// closure compiles a nested function and emits its creation.
func (c *compiler) closure(f *scope.Function, dst register) *Function {
	child := newCompiler(c.program, f).body()
	outer := c.position
	c.position = f.Start
	c.opD(Closure, dst, c.environment, len(c.Children))
	c.position, c.Children = outer, append(c.Children, child)
	return child
}

func (c *compiler) body() *Function {
	f := c.source
	start := 0
	if f.Kind <= scope.EvalCode {
		c.startProgram()
	} else {
		start = c.startFunction()
	}
	switch {
	case f.Kind == scope.Initializer:
		c.initializeFields(f.Class, f == f.Class.Statics)
	case f.Kind == scope.DerivedConstructor && f.Node == nil:
		c.superCall(nil, c.temp())
	default:
		c.statements(f.Statements)
	}
	c.position = max(f.Start, f.End-1)
	c.finishReturn(c.completion)
	if f.Async && !f.Generator {
		exception := c.temp()
		c.catch(start, len(c.Code), exception)
		c.opX(ResolveAsync, 1, exception, c.coroutine, 0)
	}
	return c.Function
}

// finishReturn leaves the function with a value, or with undefined for discard.
func (c *compiler) finishReturn(value register) {
	defer c.release(c.top)
	f := c.source
	if value == discard {
		if !f.Async && f.Kind != scope.DerivedConstructor {
			c.op(ReturnUndefined, 0, 0, 0)
			return
		}
		value = c.constantTemp(heap.Undefined)
	}
	switch {
	case c.Async && !f.Generator:
		c.op(ResolveAsync, value, c.coroutine, 0)
	case f.Kind == scope.DerivedConstructor:
		// What it throws is not for the constructor's own catch clauses, so the interpreter skips those.
		result := c.temp()
		c.op(DerivedResult, result, value, c.rawThis())
		c.op(Return, result, 0, 0)
	default:
		c.op(Return, value, 0, 0)
	}
}

// rawThis returns a register with a derived constructor's this, which may be the hole.
func (c *compiler) rawThis() register {
	v := c.source.Receiver.This
	if v.Storage == scope.InFrame {
		return c.variables[v]
	}
	r := c.temp()
	c.slot(PeekVariable, PeekOuter, r, v)
	return r
}

func (c *compiler) startProgram() {
	s := c.source.Scope
	c.Params, c.Cleared = int(firstParameter), int(firstParameter)
	if c.source.Kind == scope.ModuleCode {
		c.startModule()
		return
	}
	c.completion = c.constantTemp(heap.Undefined)
	for _, v := range s.Variables {
		if v.Storage == scope.Global && v.Kind != scope.Var {
			c.Globals = append(c.Globals, Global{Name: nameOf(v), Kind: v.Kind})
		}
	}
	for _, v := range c.program.Hoisted {
		c.Globals = append(c.Globals, Global{nameOf(v), v.Kind, v.IsFunction, v.AnnexB})
	}
	if holder := c.program.EvalVars; holder != nil {
		c.op(DeclareGlobals, c.variable(holder, false, discard), 0, 0)
	} else if len(c.Globals) > 0 {
		c.op(DeclareGlobals, c.completion, 0, 0)
	}
	c.enter(s)
}

func (c *compiler) moduleInit() *Function {
	s := c.source.Scope
	c.Async, c.Params, c.Cleared = false, int(firstParameter), int(firstParameter)
	c.newEnvironment(s)
	r := c.temp()
	for _, v := range s.Slots {
		if v.Exported {
			c.constant(r, heap.Undefined)
			c.op(NewBox, r, r, 0)
			c.slot(SetVariable, SetOuter, r, v)
		}
		c.startVariable(v, true)
	}
	for _, f := range s.Declared {
		if f.Binding.Storage != scope.InFrame {
			c.declareFunction(f)
		}
	}
	c.finishReturn(c.environment)
	return c.Function
}

func (c *compiler) startModule() {
	s := c.source.Scope
	if c.Async {
		c.coroutine = c.temp()
		c.op(StartAsync, c.coroutine, 0, 0)
	}
	c.assignRegisters(s)
	if s.HasEnvironment() {
		c.setEnvironment(s, c.temp())
		c.op(OwnEnvironment, c.environment, 0, 0)
	}
	for _, v := range s.Variables {
		if v.Storage == scope.InFrame {
			c.startVariable(v, false)
		}
	}
	for _, f := range s.Declared {
		if f.Binding.Storage == scope.InFrame {
			c.declareFunction(f)
		}
	}
}

// startFunction emits all that precedes the body. It returns where an async function starts to catch.
func (c *compiler) startFunction() int {
	f := c.source
	count := len(f.Params)
	if !f.Simple {
		count = len(f.Parameters.List)
	}
	c.take(count)
	c.Params = int(c.top)
	for i, v := range f.Params {
		c.useRegister(v, firstParameter+register(i))
	}
	if !f.Simple {
		for i, p := range f.Parameters.List {
			if id, ok := p.Target.(*ast.Identifier); ok && !c.program.Ref(id).Variable.DeadZone {
				c.useRegister(c.program.Ref(id).Variable, firstParameter+register(i))
			}
		}
	}
	c.useRegister(f.This, thisRegister)
	c.assignRegisters(f.Scope)
	c.Cleared = c.Params
	for _, v := range f.Scope.Variables {
		if v.Kind == scope.Var && v.Storage == scope.InFrame {
			c.Cleared = max(c.Cleared, int(c.variables[v])+1)
		}
	}
	arguments, rest := c.collectArguments(count)
	cleared := c.Cleared > c.Params

	if f.This != nil && !f.Strict {
		c.op(SloppyThis, 0, 0, 0)
	}
	if f.Async || f.Generator {
		c.coroutine = c.temp()
	}
	if f.Async && !f.Generator {
		c.op(StartAsync, c.coroutine, 0, 0)
	}
	start := len(c.Code)
	c.newEnvironment(f.Scope)
	c.startVariables(f.Scope, cleared)
	c.startImplicit(arguments)
	if f.Kind == scope.BaseConstructor {
		c.initializeInstance(f.Class, thisRegister, calleeRegister)
	}
	c.bindParameters(rest)
	if f.Body == f.Scope {
		c.declareFunctions(f.Scope)
	} else {
		c.enter(f.Body)
	}
	if f.Generator {
		c.op(StartGenerator, c.coroutine, 0, 0)
	}
	return start
}

func (c *compiler) useRegister(v *scope.Variable, r register) {
	if v != nil && v.Storage == scope.InFrame {
		c.bindRegister(v, r)
	}
}

// collectArguments saves the extra arguments, which lie where the variables are about to be.
func (c *compiler) collectArguments(count int) (arguments, rest register) {
	f := c.source
	if f.Arguments != nil {
		c.Cleared = c.Params
		arguments = c.temp()
		if f.Arguments.Storage == scope.InFrame {
			arguments = c.variables[f.Arguments]
		}
		unmapped := uint8(1)
		if f.MapsArguments() {
			unmapped = 0
		}
		c.opX(Arguments, unmapped, arguments, 0, 0)
	}
	if f.Parameters != nil && f.Parameters.Rest != nil || f.Kind == scope.DerivedConstructor && f.Node == nil {
		c.Cleared = c.Params
		rest = c.temp()
		c.opD(Rest, rest, arguments, count)
		c.forwarded = rest
	}
	return arguments, rest
}

// startImplicit sets the variables that come from the frame.
func (c *compiler) startImplicit(arguments register) {
	f := c.source
	if f.Kind == scope.DerivedConstructor {
		c.initializeWith(f.This, func(r register) { c.constant(r, heap.Hole) })
	} else if f.This != nil {
		c.initialize(f.This, thisRegister)
	}
	if f.NewTarget != nil {
		c.initializeWith(f.NewTarget, func(r register) { c.op(GetNewTarget, r, 0, 0) })
	}
	for _, v := range [...]*scope.Variable{f.Callee, f.Self} {
		if v != nil {
			c.initialize(v, calleeRegister)
		}
	}
	if f.MapsArguments() && len(f.Params) > 0 {
		last := map[*scope.Variable]int{}
		for i, v := range f.Params {
			if earlier, ok := last[v]; ok {
				c.Aliases[earlier] = -1
			}
			last[v], c.Aliases = i, append(c.Aliases, v.Slot)
		}
		c.op(MapArguments, arguments, c.environment, 0)
	}
	if f.Arguments != nil {
		c.initialize(f.Arguments, arguments)
	}
}

func (c *compiler) bindParameters(rest register) {
	f := c.source
	for i, v := range f.Params {
		if v.Storage != scope.InFrame {
			c.initialize(v, firstParameter+register(i))
		}
	}
	if f.Simple {
		return
	}
	for i, p := range f.Parameters.List {
		c.bindElement(p.Target, p.Initializer, true, func() register { return firstParameter + register(i) })
	}
	if f.Parameters.Rest != nil {
		c.bindElement(f.Parameters.Rest, nil, true, func() register { return rest })
	}
}

func (c *compiler) await(r register) { c.op(Await, r, c.coroutine, c.environment) }

func (c *compiler) yield(n *ast.YieldExpression, dst register) {
	value := c.take(2)
	how := value + 1
	if n.Argument == nil {
		c.constant(value, heap.Undefined)
	} else {
		c.into(n.Argument, value)
	}
	c.at(n.Yield)
	var returning, done label
	if n.Delegate {
		c.delegate(value, &returning, &done)
	} else {
		if c.Async {
			c.await(value)
		}
		c.op(Yield, value, c.coroutine, c.environment)
		c.jumpK(JumpSameK, how, heap.Int(ResumeNext), &done)
		c.awaitReturned(value)
		c.jumpK(JumpSameK, how, heap.Int(ResumeReturn), &returning)
		c.op(Throw, value, 0, 0)
	}
	c.place(&returning)
	c.exit(nil, nil, value)
	c.place(&done)
	c.move(dst, value)
}

// awaitReturned awaits the value with which an async generator is told to
// return. If that fails, it is as if it had been told to throw.
func (c *compiler) awaitReturned(value register) {
	if !c.Async {
		return
	}
	var done label
	c.jumpK(JumpNotSameK, value+1, heap.Int(ResumeReturn), &done)
	start := len(c.Code)
	c.await(value)
	c.goTo(&done)
	c.catch(start, len(c.Code), value)
	c.constant(value+1, heap.Int(ResumeThrow))
	c.place(&done)
}

// delegate emits yield* over the iterable in value, and leaves its result there.
func (c *compiler) delegate(value register, returning, done *label) {
	how, iterator, method, result := value+1, c.take(2), c.temp(), c.temp()
	kind := uint8(IterateObject)
	if c.Async {
		kind = IterateAsync
	}
	c.opX(GetIterator, kind, iterator, value, 0)
	c.constant(value, heap.Undefined)
	c.constant(how, heap.Int(ResumeNext))
	var loop, call, throwing, finished label
	c.place(&loop)
	c.move(method, iterator+1)
	c.jumpK(JumpSameK, how, heap.Int(ResumeNext), &call)
	c.jumpK(JumpSameK, how, heap.Int(ResumeThrow), &throwing)
	c.site(GetField, method, iterator, "return")
	c.jump(JumpNotNullish, method, 0, &call)
	if c.Async {
		c.await(value)
	}
	c.goTo(returning)

	c.place(&throwing)
	c.site(GetField, method, iterator, "throw")
	c.jump(JumpNotNullish, method, 0, &call)
	c.closeIterator(iterator, c.Async, false)
	c.throwError(TypeError, "The iterator does not provide a 'throw' method")

	c.place(&call)
	c.invoke(result, method, iterator, value)
	if c.Async {
		c.await(result)
	}
	c.op(CheckObject, result, 0, 0)
	c.site(GetField, method, result, "done")
	c.jump(JumpTrue, method, 0, &finished)
	if c.Async {
		c.site(GetField, value, result, "value")
	} else {
		c.move(value, result)
	}
	c.opX(Yield, 1, value, c.coroutine, c.environment)
	c.awaitReturned(value)
	c.goTo(&loop)

	c.place(&finished)
	c.site(GetField, value, result, "value")
	c.jumpK(JumpNotSameK, how, heap.Int(ResumeReturn), done)
}
