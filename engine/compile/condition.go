package compile

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/heapscope/heapscope/engine/heap"
)

// comparison returns the jump that is taken when a comparison holds.
func comparison(t token.Token) (Op, bool) {
	switch t {
	case token.STRICT_EQUAL:
		return JumpSame, true
	case token.STRICT_NOT_EQUAL:
		return JumpNotSame, true
	case token.EQUAL:
		return JumpEqual, true
	case token.NOT_EQUAL:
		return JumpNotEqual, true
	case token.LESS:
		return JumpLess, true
	case token.LESS_OR_EQUAL:
		return JumpLessEqual, true
	case token.GREATER:
		return JumpGreater, true
	case token.GREATER_OR_EQUAL:
		return JumpGreaterEqual, true
	}
	return 0, false
}

// when returns a conditional jump, or for false its opposite, which is the next operation.
func when(sense bool, op Op) Op { return op + Op(boolToInt(!sense)) }

// test jumps if the truth of e equals sense.
func (c *compiler) test(e ast.Expression, sense bool, to *label) {
	defer c.release(c.top)
	switch n := e.(type) {
	case *ast.BooleanLiteral:
		if n.Value == sense {
			c.goTo(to)
		}
		return
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			c.test(n.Operand, !sense, to)
			return
		}
	case *ast.BinaryExpression:
		if op, ok := comparison(n.Operator); ok {
			c.compare(op, n.Left, n.Right, sense, to)
			return
		}
		if decides := n.Operator == token.LOGICAL_OR; decides || n.Operator == token.LOGICAL_AND {
			var skip label
			if decides == sense {
				c.test(n.Left, decides, to)
			} else {
				c.test(n.Left, decides, &skip)
			}
			c.test(n.Right, sense, to)
			c.place(&skip)
			return
		}
	}
	c.jump(when(sense, JumpTrue), c.value(e), 0, to)
}

func (c *compiler) compare(op Op, left, right ast.Expression, sense bool, to *label) {
	if op == JumpNotSame || op == JumpNotEqual {
		op, sense = op-1, !sense
	}
	if op == JumpSame || op == JumpEqual {
		_, isText := left.(*ast.StringLiteral)
		if _, isConstant := c.constantOf(left); isConstant || isText {
			left, right = right, left
		}
		if operand, t, ok := typeTest(left, right); ok {
			c.jump(when(sense, JumpType), c.typeOperand(operand), register(t), to)
			return
		}
	}
	a := c.stable(left, right)
	switch k, isConstant := c.constantOf(right); {
	case op == JumpSame:
		c.jumpIfSame(a, right, sense, to)
	case op == JumpEqual && isConstant && k.IsNullish():
		c.jump(when(sense, JumpNullish), a, 0, to)
	case op == JumpEqual && isConstant && k.IsInt():
		c.jumpK(when(sense, JumpEqualK), a, k, to)
	case isConstant && k.IsInt():
		c.jumpK(when(sense, op-JumpLess+JumpLessK), a, k, to)
	default:
		c.jump(when(sense, op), a, c.value(right), to)
	}
}

// typeTest recognises typeof operand === "type".
func typeTest(left, right ast.Expression) (ast.Expression, Type, bool) {
	n, isUnary := left.(*ast.UnaryExpression)
	name, isText := right.(*ast.StringLiteral)
	if !isUnary || !isText || n.Operator != token.TYPEOF {
		return nil, 0, false
	}
	names := TypeNames()
	t := slices.Index(names[:], string(name.Value))
	return n.Operand, Type(t), t >= 0
}

func (c *compiler) jumpIfSame(a register, right ast.Expression, sense bool, to *label) {
	defer c.release(c.top)
	k, isConstant := c.constantOf(right)
	switch text, isText := right.(*ast.StringLiteral); {
	case isText:
		c.withText(c.jump(when(sense, JumpSameK), a, 0, to), text.Value)
	case isConstant && k <= heap.True:
		c.jumpK(when(sense, JumpIs), a, k, to)
	case isConstant:
		c.jumpK(when(sense, JumpSameK), a, k, to)
	default:
		c.jump(when(sense, JumpSame), a, c.value(right), to)
	}
}
