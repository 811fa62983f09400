package compile

import (
	"github.com/grafana/sobek/ast"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/internal/scope"
)

func (c *compiler) class(n *ast.ClassLiteral, dst register, name naming) {
	class := c.program.ClassOf(n)
	defer c.leave(c.enter(class.Scope))
	constructor := c.take(2)
	prototype := constructor + 1
	for _, v := range class.Privates {
		c.initializeWith(v, func(r register) { c.withText(c.op(NewPrivate, r, 0, 0), nameOf(v)) })
	}
	start := len(c.Code)
	if n.SuperClass == nil {
		c.constant(prototype, heap.Hole)
	} else {
		c.into(n.SuperClass, prototype)
	}
	c.at(n.Class)
	f := c.closure(class.Constructor, constructor)
	f.Start, f.End = class.Scope.Start, class.Scope.End
	c.op(NewClass, constructor, prototype, 0)
	if n.Name == nil {
		c.giveName(f, constructor, name)
	}
	for _, element := range n.Body {
		c.classElement(class, element, constructor)
	}
	if !c.Strict {
		c.StrictRanges = append(c.StrictRanges, [2]int{start, len(c.Code)})
	}
	if class.Self != nil {
		c.initialize(class.Self, constructor)
	}
	initializer := c.temp()
	if class.Fields != nil {
		c.closure(class.Fields, initializer).Inferred = "<instance_members_initializer>"
		c.op(SetHome, initializer, prototype, 0)
		c.op(SetFields, initializer, constructor, 0)
	}
	c.brand(class, constructor, true)
	if class.Statics != nil {
		c.closure(class.Statics, initializer).Inferred = "<static_initializer>"
		c.op(SetHome, initializer, constructor, 0)
		c.invoke(initializer, initializer, constructor)
	}
	c.move(dst, constructor)
}

func (c *compiler) classElement(class *scope.Class, element ast.ClassElement, constructor register) {
	defer c.release(c.top)
	switch e := element.(type) {
	case *ast.FieldDefinition:
		if v := class.FieldKeys[e]; v != nil {
			key, _ := c.propertyKey(e.Key, true)
			c.initialize(v, key)
		}
	case *ast.MethodDefinition:
		f, home := c.program.FunctionOf(e.Body), constructor+1
		if e.Static {
			home = constructor
		}
		if id, private := e.Key.(*ast.PrivateIdentifier); private && !e.Computed {
			v, method := c.program.Ref(&id.Identifier).Variable, c.temp()
			flags := c.method(f, method, home, naming{text: nameOf(v)})
			c.opX(PrivateMethod, flags, method, c.variable(v, false, discard), c.variable(brandOf(class, e.Static), false, discard))
		} else if f != class.Constructor {
			c.defineMethod(f, home, e.Key, e.Computed, DefineHidden)
		}
	}
}

func (c *compiler) defineMethod(f *scope.Function, home register, keyNode ast.Expression, computed bool, flags uint8) {
	key, name := c.propertyKey(keyNode, computed)
	method := c.temp()
	c.opX(Define, flags|c.method(f, method, home, name), method, home, key)
}

// method emits the creation of a method, and returns its Define flags.
func (c *compiler) method(f *scope.Function, dst, home register, name naming) uint8 {
	switch f.Kind {
	case scope.Getter:
		name.accessor = DefineGetter
	case scope.Setter:
		name.accessor = DefineSetter
	}
	c.giveName(c.closure(f, dst), dst, name)
	if f.Callee != nil {
		c.op(SetHome, dst, home, 0)
	}
	return name.accessor
}

// brandOf returns the private name that marks the objects which have a class's private methods, or nil.
func brandOf(class *scope.Class, static bool) *scope.Variable {
	for _, v := range class.Privates {
		if v.Kind != scope.PrivateField && v.Static == static {
			return v
		}
	}
	return nil
}

func (c *compiler) brand(class *scope.Class, object register, static bool) {
	if v := brandOf(class, static); v != nil {
		defer c.release(c.top)
		c.op(DefinePrivate, c.constantTemp(heap.True), object, c.variable(v, false, discard))
	}
}

// initializeInstance is InitializeInstanceElements.
func (c *compiler) initializeInstance(class *scope.Class, this, constructor register) {
	c.brand(class, this, false)
	if class.Fields != nil {
		defer c.release(c.top)
		f := c.temp()
		c.op(GetFields, f, constructor, 0)
		c.invoke(f, f, this)
	}
}

// initializeFields is the body of an Initializer.
func (c *compiler) initializeFields(class *scope.Class, static bool) {
	for _, element := range class.Node.Body {
		switch e := element.(type) {
		case *ast.FieldDefinition:
			if e.Static == static {
				c.field(class, e)
			}
		case *ast.ClassStaticBlock:
			if static {
				outer := c.enter(c.program.ScopeOf(e))
				c.statements(e.Block.List)
				c.leave(outer)
			}
		}
	}
}

func (c *compiler) field(class *scope.Class, e *ast.FieldDefinition) {
	defer c.release(c.top)
	var name naming
	var key register
	op := Define
	if id, private := e.Key.(*ast.PrivateIdentifier); e.Computed {
		key = c.variable(class.FieldKeys[e], false, discard)
		name.key = key
	} else if private {
		v := c.program.Ref(&id.Identifier).Variable
		op, key, name.text = DefinePrivate, c.variable(v, false, discard), nameOf(v)
	} else if name.text = literalKey(e.Key); mayBeIndex(name.text) {
		key = c.textTemp(name.text)
	}
	value := c.temp()
	if e.Initializer == nil {
		c.constant(value, heap.Undefined)
	} else {
		c.named(e.Initializer, value, name)
	}
	if c.at(e.Idx); key == discard {
		c.site(DefineField, value, thisRegister, name.text)
	} else {
		c.op(op, value, thisRegister, key)
	}
}

// superCall emits super(…), or for a nil call what a default constructor does.
func (c *compiler) superCall(n *ast.CallExpression, dst register) {
	receiver := c.source.Receiver
	result := c.temp()
	base := c.window(true)
	c.move(base-2, c.variable(receiver.NewTarget, false, base-2))
	c.op(GetPrototype, base, c.variable(receiver.Callee, false, base), 0)
	if n == nil {
		c.move(c.temp(), c.forwarded)
		c.opX(Construct, Spread, result, base, 1)
	} else {
		flags, count := c.arguments(n.ArgumentList)
		c.at(n.Callee.Idx0())
		c.opX(Construct, flags, result, base, count)
	}
	c.op(ConstructResult, result, base, 0)
	c.release(result + 1)
	c.op(CheckThisUnset, c.rawThis(), 0, 0)
	c.initialize(receiver.This, result)
	c.initializeInstance(receiver.Class, result, c.variable(receiver.Callee, false, discard))
	c.move(dst, result)
}
