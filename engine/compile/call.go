package compile

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

// window takes the registers of a call up to this, and returns the callee's.
func (c *compiler) window(construct bool) register {
	c.take(1 + boolToInt(construct))
	return c.take(2)
}

// invoke calls a function with values that are in registers.
func (c *compiler) invoke(dst, f, this register, args ...register) {
	defer c.release(c.top)
	base := c.window(false)
	c.move(base, f)
	c.move(base+1, this)
	for _, r := range args {
		c.move(c.temp(), r)
	}
	c.op(Call, dst, base, register(len(args)))
}

func (c *compiler) arguments(list []ast.Expression) (flags uint8, count register) {
	const maxInRegisters = 1000
	if len(list) > maxInRegisters || slices.ContainsFunc(list, isSpread) {
		array := c.temp()
		c.array(list, array)
		c.release(array + 1)
		return Spread, 1
	}
	for _, e := range list {
		c.copyOf(e)
	}
	return 0, register(len(list))
}

// callee puts a function in base and, unless it returns CallPlain, its receiver in the next register.
func (c *compiler) callee(e ast.Expression, base register) Op {
	defer c.release(c.top)
	switch n := e.(type) {
	case *ast.Optional:
		op := c.callee(n.Expression, base)
		c.jump(JumpNullish, base, 0, c.chainEnd)
		return op
	case *ast.OptionalChain:
		var op Op
		c.chain(base, heap.Undefined, func() { op = c.callee(n.Expression, base) })
		return op
	case *ast.Identifier:
		if objects := c.program.Ref(n).Objects; len(objects) > 0 {
			c.findHolder(n, base+1)
			c.loadFrom(base+1, n, base, false)
			c.hideEvalVars(objects, base+1)
			return Call
		}
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		switch r := c.reference(e); {
		case r.set == SetField:
			c.site(GetMethod, base, r.object, r.name)
		case r.get == GetSuper:
			c.load(r, base)
			c.move(base+1, r.object+1)
		default:
			c.load(r, base)
			c.move(base+1, r.object)
		}
		return Call
	}
	c.into(e, base)
	return CallPlain
}

// hideEvalVars keeps the object that holds an eval's variables from becoming a receiver.
func (c *compiler) hideEvalVars(objects []*scope.Variable, receiver register) {
	for _, v := range objects {
		if v.Kind == scope.EvalVars {
			var other label
			c.jump(JumpNotSame, receiver, c.variable(v, false, discard), &other)
			c.constant(receiver, heap.Undefined)
			c.place(&other)
		}
	}
}

// chain evaluates an optional chain, and puts a constant in dst if that stops short.
func (c *compiler) chain(dst register, short heap.Value, evaluate func()) {
	var stopped, done label
	outer := c.chainEnd
	c.chainEnd = &stopped
	evaluate()
	c.chainEnd = outer
	c.goTo(&done)
	c.place(&stopped)
	c.constant(dst, short)
	c.place(&done)
}

func (c *compiler) call(n *ast.CallExpression, dst register) {
	switch callee := n.Callee.(type) {
	case *ast.SuperExpression:
		c.superCall(n, dst)
		return
	case *ast.DynamicImportExpression:
		specifier := c.top
		c.arguments(n.ArgumentList)
		c.at(callee.Idx)
		c.op(DynamicImport, dst, specifier, 0)
		return
	}
	base := c.window(false)
	op := c.callee(n.Callee, base)
	position := c.position
	if id, ok := n.Callee.(*ast.Identifier); ok {
		position = c.program.Offset(id.Idx)
	}
	caller := c.program.EvalScope(n)
	if caller != nil && op == CallPlain {
		c.constant(base+1, heap.Undefined)
	}
	flags, count := c.arguments(n.ArgumentList)
	c.position = position
	if caller == nil {
		c.noteCall(c.opX(op, flags, dst, base, count), n.Callee, n.LeftParenthesis)
		return
	}
	c.withValue(c.opX(CallEval, flags, dst, base, count), heap.Value(len(c.Evals))|heap.Value(c.environment)<<32)
	c.Evals = append(c.Evals, caller)
}

func (c *compiler) construct(n *ast.NewExpression, dst register) {
	base := c.window(true)
	c.into(n.Callee, base)
	flags, count := c.arguments(n.ArgumentList)
	c.at(n.New)
	c.noteCall(c.opX(New, flags, dst, base, count), n.Callee, n.Callee.Idx1())
	c.op(ConstructResult, dst, base, 0)
}

func (c *compiler) noteCall(pc int, callee ast.Expression, end file.Idx) {
	// Only the last few links of a chain are worth showing, and finding its start takes long.
	start := end
	for range 4 {
		n, ok := callee.(*ast.DotExpression)
		if !ok {
			break
		}
		callee, start = n.Left, n.Identifier.Idx
	}
	switch n := callee.(type) {
	case *ast.Identifier, *ast.ThisExpression:
		start = n.Idx0()
	case *ast.BracketExpression:
		if id, ok := n.Left.(*ast.Identifier); ok {
			start = id.Idx
		}
	}
	c.Calls = append(c.Calls, CallSite{int32(pc), int32(c.program.Offset(start)), int32(c.program.Offset(end))})
}
