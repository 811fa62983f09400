package compile

import (
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/heapscope/heapscope/engine/heap"
)

// A reference is something that can be read and assigned, with its parts evaluated.
type reference struct {
	get, set    Op // Move for a name, Throw for a call
	id          *ast.Identifier
	object, key register // for a name, object is what findHolder gave, or discard
	name        Text
	position    int
}

// reference evaluates the parts of e. They stay right while later is evaluated.
func (c *compiler) reference(e ast.Expression, later ...ast.Expression) reference {
	var r reference
	switch n := e.(type) {
	case *ast.Identifier:
		r = reference{get: Move, set: Move, id: n}
		if len(c.program.Ref(n).Objects) > 0 {
			r.object = c.temp()
			c.findHolder(n, r.object)
		}
	case *ast.DotExpression:
		r = c.fieldReference(n.Left, n.Identifier.Name, later)
		c.at(n.Identifier.Idx)
	case *ast.BracketExpression:
		if s, ok := n.Member.(*ast.StringLiteral); ok && !mayBeIndex(s.Value) {
			r = c.fieldReference(n.Left, s.Value, later)
		} else if isSuper(n.Left) {
			r = c.superReference(func() register { return c.copyOf(n.Member) })
		} else {
			r = reference{get: GetElement, set: SetElement, object: c.stable(n.Left, append(later, n.Member)...)}
			r.key = c.stable(n.Member, later...)
		}
		c.at(n.LeftBracket)
	case *ast.PrivateDotExpression:
		r = reference{get: GetPrivate, set: SetPrivate, object: c.stable(n.Left, later...)}
		r.key = c.privateName(&n.Identifier)
		c.at(n.Identifier.Idx)
	default:
		c.into(e, discard)
		c.throwError(ReferenceError, "Invalid left-hand side in assignment")
		r = reference{get: Throw, set: Throw}
	}
	r.position = c.position
	return r
}

func (c *compiler) privateName(id *ast.PrivateIdentifier) register {
	return c.variable(c.program.Ref(&id.Identifier).Variable, false, discard)
}

func isSuper(e ast.Expression) bool {
	_, ok := e.(*ast.SuperExpression)
	return ok
}

func (c *compiler) fieldReference(object ast.Expression, name Text, later []ast.Expression) reference {
	if isSuper(object) {
		return c.superReference(func() register { return c.textTemp(name) })
	}
	r := reference{get: GetField, set: SetField, object: c.stable(object, later...), name: name}
	if name == "length" {
		r.get = GetLength
	}
	return r
}

func (c *compiler) superReference(key func() register) reference {
	r := reference{get: GetSuper, set: SetSuper, object: c.take(2)}
	c.move(r.object+1, c.this(r.object+1))
	r.key = key()
	c.op(SuperBase, r.object, c.variable(c.source.Receiver.Callee, false, r.object), 0)
	return r
}

// settle converts the key of a reference that is both read and written, so that this happens once.
func (c *compiler) settle(r *reference) {
	if r.get == GetElement || r.get == GetSuper {
		key := c.scratch(r.key)
		c.op(ToKey, key, r.key, r.object)
		r.key = key
	}
}

func (c *compiler) load(r reference, dst register) {
	c.position = r.position
	switch {
	case r.get == Throw:
	case r.id != nil && r.object != discard:
		c.loadFrom(r.object, r.id, dst, false)
	case r.id != nil:
		c.move(dst, c.static(r.id, dst, false))
	case r.set == SetField:
		c.site(r.get, dst, r.object, r.name)
	default:
		c.op(r.get, dst, r.object, r.key)
	}
}

func (c *compiler) store(r reference, value register) {
	c.position = r.position
	switch {
	case r.set == Throw:
	case r.id != nil && r.object != discard:
		c.either(r.object,
			func() { c.withText(c.op(SetBinding, value, r.object, 0), r.id.Name) },
			func() { c.assignStatic(r.id, value) })
	case r.id != nil:
		c.assignStatic(r.id, value)
	case r.set == SetField:
		c.site(SetField, value, r.object, r.name)
	default:
		c.op(r.set, value, r.object, r.key)
	}
}

func (c *compiler) assignTo(target, source ast.Expression, dst register, name naming) {
	if own, ok := c.ownRegister(target); ok {
		c.named(source, own, name)
		c.move(dst, own)
		return
	}
	r := c.reference(target, source)
	var value register
	if isAnonymous(source) {
		value = c.temp()
		c.named(source, value, name)
	} else {
		value = c.value(source)
	}
	c.store(r, value)
	c.move(dst, value)
}

func (c *compiler) assignment(n *ast.AssignExpression, dst register) {
	var name naming
	switch left := n.Left.(type) {
	case ast.Pattern:
		value := c.copyOf(n.Right)
		c.destructure(left, value, false)
		c.move(dst, value)
		return
	case *ast.Identifier:
		if !n.ParenthesizedLeft {
			name.text = left.Name
		}
	case *ast.DotExpression:
		if isAnonymous(n.Right) {
			name.inferred = dottedName(left)
		}
	}
	switch own, isOwn := c.ownRegister(n.Left); {
	case n.Operator == token.ASSIGN:
		c.assignTo(n.Left, n.Right, dst, name)
	case isOwn && !isLogical(n.Operator):
		c.arithmetic(n.Operator, own, c.stable(n.Left, n.Right), n.Right)
		c.move(dst, own)
	default:
		r := c.reference(n.Left, n.Right)
		c.settle(&r)
		var done label
		value := c.temp()
		if c.load(r, value); isLogical(n.Operator) {
			c.jump(shortCircuit(n.Operator), value, 0, &done)
			c.named(n.Right, value, name)
		} else {
			c.arithmetic(n.Operator, value, value, n.Right)
		}
		c.store(r, value)
		c.place(&done)
		c.move(dst, value)
	}
}

// dottedName returns the name that V8 infers for a function assigned to e.
func dottedName(e ast.Expression) string {
	switch n := e.(type) {
	case *ast.Identifier:
		return n.Name.String()
	case *ast.DotExpression:
		left := dottedName(n.Left)
		if n.Identifier.Name == "prototype" {
			return left
		} else if left != "" {
			left += "."
		}
		return left + n.Identifier.Name.String()
	}
	return ""
}

func (c *compiler) update(n *ast.UnaryExpression, dst register) {
	by := 1
	if n.Operator == token.DECREMENT {
		by = -1
	}
	value, isOwn := c.ownRegister(n.Operand)
	var r reference
	if !isOwn {
		r, value = c.reference(n.Operand), c.temp()
		c.settle(&r)
		c.load(r, value)
	}
	result := value
	if n.Postfix && dst != discard {
		result = c.scratch(dst)
		c.opD(PostIncrement, result, value, by)
	} else {
		c.opD(Increment, value, value, by)
	}
	if !isOwn {
		c.store(r, value)
	}
	c.move(dst, result)
}

// bindElement gives a target the value that fetch leaves in a register, or
// its default if that is undefined. It may overwrite that register.
func (c *compiler) bindElement(target, fallback ast.Expression, declares bool, fetch func() register) {
	defer c.release(c.top)
	id, isName := target.(*ast.Identifier)
	_, isPattern := target.(ast.Pattern)
	var r reference
	if !isPattern && !declares {
		r = c.reference(target, fallback)
	}
	value := fetch()
	if fallback != nil {
		var name naming
		if isName {
			name.text = id.Name
		}
		var given label
		c.jumpK(JumpIsNot, value, heap.Undefined, &given)
		c.named(fallback, value, name)
		c.place(&given)
	}
	switch {
	case isPattern:
		c.destructure(target, value, declares)
	case declares:
		c.initialize(c.program.Ref(id).Variable, value)
	default:
		c.store(r, value)
	}
}

func splitDefault(e ast.Expression) (target, fallback ast.Expression) {
	if n, ok := e.(*ast.AssignExpression); ok {
		return n.Left, n.Right
	}
	return e, nil
}

// destructure takes apart a value, whose register must not be a variable of the pattern.
func (c *compiler) destructure(pattern ast.Expression, value register, declares bool) {
	defer c.release(c.top)
	switch p := pattern.(type) {
	case *ast.ObjectPattern:
		c.destructureObject(p, value, declares)
	case *ast.ArrayPattern:
		c.destructureArray(p, value, declares)
	}
}

func (c *compiler) destructureObject(p *ast.ObjectPattern, value register, declares bool) {
	c.at(p.LeftBrace)
	c.op(CheckCoercible, value, 0, 0)
	taken := discard
	if p.Rest != nil {
		taken = c.temp()
		c.op(NewArray, taken, 0, 0)
	}
	for _, property := range p.Properties {
		top := c.top
		var target, fallback ast.Expression
		var name Text
		key := discard
		switch n := property.(type) {
		case *ast.PropertyShort:
			name, target, fallback = n.Name.Name, &n.Name, n.Initializer
			c.at(n.Name.Idx)
		case *ast.PropertyKeyed:
			target, fallback = splitDefault(n.Value)
			if name = literalKey(n.Key); n.Computed || mayBeIndex(name) {
				key, _ = c.propertyKey(n.Key, n.Computed)
			}
		}
		if taken != discard {
			if key == discard {
				key = c.textTemp(name)
			}
			c.op(Append, key, taken, 0)
		}
		c.bindElement(target, fallback, declares, func() register {
			r := c.temp()
			if key == discard {
				c.site(GetField, r, value, name)
			} else {
				c.op(GetElement, r, value, key)
			}
			return r
		})
		c.release(top)
	}
	if p.Rest != nil {
		c.bindElement(p.Rest, nil, declares, func() register {
			rest := c.emptyObject()
			c.op(CopyFields, rest, value, taken)
			return rest
		})
	}
}

func (c *compiler) destructureArray(p *ast.ArrayPattern, value register, declares bool) {
	iterator := c.take(2)
	c.at(p.LeftBracket)
	c.opX(GetIterator, IterateAny, iterator, value, 0)
	next := func() register {
		var after label
		r := c.temp()
		c.jump(IteratorNext, r, iterator, &after)
		c.place(&after)
		return r
	}
	var done label
	c.closingOnExit(iterator, false, func() {
		for _, e := range p.Elements {
			if target, fallback := splitDefault(e); e == nil {
				c.release(next())
			} else {
				c.bindElement(target, fallback, declares, next)
			}
		}
		if p.Rest != nil {
			c.bindElement(p.Rest, nil, declares, func() register {
				var loop, end label
				rest, item := c.temp(), c.temp()
				c.op(NewArray, rest, 0, 0)
				c.place(&loop)
				c.jump(IteratorNext, item, iterator, &end)
				c.op(Append, item, rest, 0)
				c.goTo(&loop)
				c.place(&end)
				return rest
			})
		}
		c.goTo(&done)
	})
	c.place(&done)
	c.closeIterator(iterator, false, false)
}
