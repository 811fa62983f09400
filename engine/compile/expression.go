package compile

import (
	"math/big"
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
	"github.com/grafana/sobek/unistring"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

// value returns a register with the value of e. It may be a variable's own, so it must not be written.
func (c *compiler) value(e ast.Expression) register {
	switch n := e.(type) {
	case *ast.Identifier:
		return c.identifier(n, discard, false)
	case *ast.ThisExpression:
		return c.this(discard)
	case *ast.Optional:
		r := c.value(n.Expression)
		c.jump(JumpNullish, r, 0, c.chainEnd)
		return r
	case *ast.AssignExpression:
		if own, ok := c.ownRegister(n.Left); ok {
			c.into(n, discard)
			return own
		}
	case *ast.UnaryExpression:
		if own, ok := c.ownRegister(n.Operand); ok && isUpdate(n) && !n.Postfix {
			c.into(n, discard)
			return own
		}
	}
	return c.copyOf(e)
}

// copyOf returns a new register with the value of e.
func (c *compiler) copyOf(e ast.Expression) register {
	r := c.temp()
	c.into(e, r)
	return r
}

// stable is value for a register that keeps its value while the later expressions are evaluated.
func (c *compiler) stable(e ast.Expression, later ...ast.Expression) register {
	r := c.value(e)
	if !c.isVariable[r] || r == thisRegister {
		return r
	}
	budget := 64
	if slices.ContainsFunc(later, func(e ast.Expression) bool { return c.mayWrite(e, r, &budget) }) {
		saved := c.temp()
		c.move(saved, r)
		return saved
	}
	return r
}

// mayWrite reports whether evaluating e may assign to the variable in r. Only
// an assignment in plain sight can, as no closure knows that variable.
func (c *compiler) mayWrite(e ast.Expression, r register, budget *int) bool {
	anyOf := func(list ...ast.Expression) bool {
		return slices.ContainsFunc(list, func(e ast.Expression) bool { return c.mayWrite(e, r, budget) })
	}
	target := func(e ast.Expression) bool {
		if id, ok := e.(*ast.Identifier); ok {
			return c.variables[c.program.Ref(id).Variable] == r
		}
		return anyOf(e)
	}
	if *budget--; *budget < 0 {
		return true
	}
	switch n := e.(type) {
	case nil, *ast.Identifier, *ast.ThisExpression, *ast.NumberLiteral, *ast.StringLiteral, *ast.BooleanLiteral,
		*ast.NullLiteral, *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return false
	case *ast.DotExpression:
		return anyOf(n.Left)
	case *ast.BracketExpression:
		return anyOf(n.Left, n.Member)
	case *ast.BinaryExpression:
		return anyOf(n.Left, n.Right)
	case *ast.ConditionalExpression:
		return anyOf(n.Test, n.Consequent, n.Alternate)
	case *ast.CallExpression:
		return anyOf(n.Callee) || anyOf(n.ArgumentList...)
	case *ast.NewExpression:
		return anyOf(n.Callee) || anyOf(n.ArgumentList...)
	case *ast.ArrayLiteral:
		return anyOf(n.Value...)
	case *ast.AssignExpression:
		return target(n.Left) || anyOf(n.Right)
	case *ast.UnaryExpression:
		return isUpdate(n) && target(n.Operand) || anyOf(n.Operand)
	}
	return true
}

func isUpdate(n *ast.UnaryExpression) bool {
	return n.Operator == token.INCREMENT || n.Operator == token.DECREMENT
}

// constantOf returns the value of a literal that is no string.
func (c *compiler) constantOf(e ast.Expression) (heap.Value, bool) {
	switch n := e.(type) {
	case *ast.NullLiteral:
		return heap.Null, true
	case *ast.BooleanLiteral:
		return heap.Bool(n.Value), true
	case *ast.Identifier:
		ref := c.program.Ref(n)
		return heap.Undefined, n.Name == "undefined" && ref.Variable == nil && len(ref.Objects) == 0
	case *ast.UnaryExpression:
		if _, ok := n.Operand.(*ast.NumberLiteral); ok && n.Operator == token.VOID {
			return heap.Undefined, true
		}
	}
	return numberOf(e)
}

// into evaluates e into dst, or for its effects if that is discard. If dst is
// a variable, it is written last.
func (c *compiler) into(e ast.Expression, dst register) {
	top := c.top
	if !c.intoOrDiscard(e, dst) {
		if dst == discard {
			dst = c.temp()
		}
		if k, ok := c.constantOf(e); ok {
			c.constant(dst, k)
		} else {
			c.compute(e, dst)
		}
	}
	c.release(top)
}

// intoOrDiscard handles the expressions that are cheaper when their value is not needed.
func (c *compiler) intoOrDiscard(e ast.Expression, dst register) bool {
	switch n := e.(type) {
	case *ast.AssignExpression:
		c.assignment(n, dst)
	case *ast.SequenceExpression:
		last := len(n.Sequence) - 1
		for _, e := range n.Sequence[:last] {
			c.into(e, discard)
		}
		c.into(n.Sequence[last], dst)
	case *ast.ConditionalExpression:
		var otherwise, done label
		c.test(n.Test, false, &otherwise)
		c.into(n.Consequent, dst)
		c.goTo(&done)
		c.place(&otherwise)
		c.into(n.Alternate, dst)
		c.place(&done)
	case *ast.UnaryExpression:
		if !isUpdate(n) {
			return false
		}
		c.update(n, dst)
	case *ast.BinaryExpression:
		if !isLogical(n.Operator) {
			return false
		}
		c.logical(n, dst)
	case *ast.StringLiteral:
		return dst == discard
	default:
		return false
	}
	return true
}

func (c *compiler) compute(e ast.Expression, dst register) {
	switch n := e.(type) {
	case *ast.Identifier:
		c.move(dst, c.identifier(n, dst, false))
	case *ast.ThisExpression:
		c.move(dst, c.this(dst))
	case *ast.StringLiteral:
		c.text(dst, n.Value)
	case *ast.NumberLiteral:
		c.at(n.Idx)
		c.opD(NewBigInt, dst, 0, len(c.BigInts))
		c.BigInts = append(c.BigInts, n.Value.(*big.Int))
	case *ast.RegExpLiteral:
		c.at(n.Idx)
		c.op(NewRegExp, dst, c.textTemp(unistring.NewFromString(n.Pattern)), c.textTemp(unistring.NewFromString(n.Flags)))
	case *ast.TemplateLiteral:
		c.template(n, dst)
	case *ast.ArrayLiteral:
		c.at(n.LeftBracket)
		c.array(n.Value, dst)
	case *ast.ObjectLiteral:
		c.objectLiteral(n, dst)
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		c.closure(c.program.FunctionOf(e), dst)
	case *ast.ClassLiteral:
		c.class(n, dst, naming{})
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		c.load(c.reference(e), dst)
	case *ast.CallExpression:
		c.call(n, dst)
	case *ast.NewExpression:
		c.construct(n, dst)
	case *ast.OptionalChain:
		c.chain(dst, heap.Undefined, func() { c.into(n.Expression, dst) })
	case *ast.Optional:
		c.move(dst, c.value(n))
	case *ast.UnaryExpression:
		c.unary(n, dst)
	case *ast.BinaryExpression:
		c.binary(n, dst)
	case *ast.YieldExpression:
		c.yield(n, dst)
	case *ast.AwaitExpression:
		r := c.scratch(dst)
		c.into(n.Argument, r)
		c.at(n.Await)
		c.await(r)
		c.move(dst, r)
	case *ast.MetaProperty:
		c.metaProperty(n, dst)
	default:
		c.throwError(ReferenceError, "Invalid expression")
	}
}

func isLogical(op token.Token) bool {
	return op == token.LOGICAL_AND || op == token.LOGICAL_OR || op == token.COALESCE
}

// shortCircuit returns the jump that skips the right operand of a logical operator.
func shortCircuit(op token.Token) Op {
	switch op {
	case token.LOGICAL_AND:
		return JumpFalse
	case token.LOGICAL_OR:
		return JumpTrue
	}
	return JumpNotNullish
}

func (c *compiler) logical(n *ast.BinaryExpression, dst register) {
	var done label
	r := discard
	if dst == discard && n.Operator != token.COALESCE {
		c.test(n.Left, n.Operator == token.LOGICAL_OR, &done)
	} else {
		r = c.scratch(dst)
		c.into(n.Left, r)
		c.jump(shortCircuit(n.Operator), r, 0, &done)
	}
	c.into(n.Right, r)
	c.place(&done)
	c.move(dst, r)
}

// boolean turns the jumps of a condition into a value.
func (c *compiler) boolean(e ast.Expression, dst register) {
	var no, done label
	c.test(e, false, &no)
	c.constant(dst, heap.True)
	c.goTo(&done)
	c.place(&no)
	c.constant(dst, heap.False)
	c.place(&done)
}

func (c *compiler) typeOperand(e ast.Expression) register {
	if id, ok := e.(*ast.Identifier); ok {
		return c.identifier(id, discard, true)
	}
	return c.value(e)
}

func (c *compiler) unary(n *ast.UnaryExpression, dst register) {
	switch n.Operator {
	case token.NOT:
		c.boolean(n, dst)
	case token.VOID:
		c.into(n.Operand, discard)
		c.constant(dst, heap.Undefined)
	case token.TYPEOF:
		c.op(TypeOf, dst, c.typeOperand(n.Operand), 0)
	case token.DELETE:
		c.delete(n.Operand, dst)
	case token.MINUS:
		c.op(Negate, dst, c.value(n.Operand), 0)
	case token.PLUS:
		c.op(ToNumber, dst, c.value(n.Operand), 0)
	default:
		c.op(Complement, dst, c.value(n.Operand), 0)
	}
}

func (c *compiler) delete(e ast.Expression, dst register) {
	switch n := e.(type) {
	case *ast.OptionalChain:
		c.chain(dst, heap.True, func() { c.delete(n.Expression, dst) })
	case *ast.Identifier:
		holder := c.temp()
		c.findHolder(n, holder)
		c.either(holder, func() { c.op(Delete, dst, holder, c.textTemp(n.Name)) }, func() {
			if v := c.program.Ref(n).Variable; v == nil || v.Storage == scope.Global {
				c.withText(c.op(DeleteGlobal, dst, 0, 0), n.Name)
			} else {
				c.constant(dst, heap.False)
			}
		})
	case *ast.DotExpression, *ast.BracketExpression:
		switch r := c.reference(e); r.set {
		case SetSuper:
			c.throwError(ReferenceError, "Unsupported reference to 'super'")
		case SetField:
			c.op(Delete, dst, r.object, c.textTemp(r.name))
		default:
			c.op(Delete, dst, r.object, r.key)
		}
	default:
		c.into(e, discard)
		c.constant(dst, heap.True)
	}
}

func (c *compiler) binary(n *ast.BinaryExpression, dst register) {
	if _, compares := comparison(n.Operator); compares {
		c.boolean(n, dst)
		return
	}
	if id, ok := n.Left.(*ast.PrivateIdentifier); ok {
		c.op(HasPrivate, dst, c.value(n.Right), c.privateName(id))
		return
	}
	// A chain such as a+b+c+… takes one register, however long it is.
	if _, chained := n.Left.(*ast.BinaryExpression); chained {
		left := c.scratch(dst)
		c.into(n.Left, left)
		c.arithmetic(n.Operator, dst, left, n.Right)
		return
	}
	c.arithmetic(n.Operator, dst, c.stable(n.Left, n.Right), n.Right)
}

// operator returns the operation for a token, and that for an int32 on its right or else Move.
func operator(t token.Token) (op, withConstant Op) {
	switch t {
	case token.PLUS:
		return Add, AddK
	case token.MINUS:
		return Sub, SubK
	case token.MULTIPLY:
		return Mul, MulK
	case token.SLASH:
		return Div, Move
	case token.REMAINDER:
		return Mod, Move
	case token.EXPONENT:
		return Pow, Move
	case token.AND:
		return And, AndK
	case token.OR:
		return Or, OrK
	case token.EXCLUSIVE_OR:
		return Xor, Move
	case token.SHIFT_LEFT:
		return Shl, ShlK
	case token.SHIFT_RIGHT:
		return Sar, SarK
	case token.UNSIGNED_SHIFT_RIGHT:
		return Shr, ShrK
	case token.INSTANCEOF:
		return InstanceOf, Move
	}
	return In, Move
}

func (c *compiler) arithmetic(t token.Token, dst, left register, right ast.Expression) {
	op, withConstant := operator(t)
	if k, ok := numberOf(right); ok && k.IsInt() && withConstant != Move {
		c.withValue(c.op(withConstant, dst, left, 0), k)
		return
	}
	r := c.value(right)
	c.at(right.Idx0())
	c.op(op, dst, left, r)
}
