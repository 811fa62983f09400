package compile

import (
	"math/big"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
	"github.com/grafana/sobek/unistring"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/engine/number"
	"github.com/heapscope/heapscope/internal/scope"
)

// maxBatch is the most values of a literal that are gathered in registers.
const maxBatch = 100

// naming is the name that an anonymous function takes from where it is put.
type naming struct {
	text     Text
	key      register // has the name, if that is computed
	accessor uint8    // DefineGetter or DefineSetter
	inferred string
}

func isAnonymous(e ast.Expression) bool {
	switch n := e.(type) {
	case *ast.FunctionLiteral:
		return n.Name == nil
	case *ast.ClassLiteral:
		return n.Name == nil
	case *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}

// named is NamedEvaluation.
func (c *compiler) named(e ast.Expression, dst register, name naming) {
	if !isAnonymous(e) {
		c.into(e, dst)
	} else if class, ok := e.(*ast.ClassLiteral); ok {
		c.class(class, dst, name)
	} else {
		c.giveName(c.closure(c.program.FunctionOf(e), dst), dst, name)
	}
}

func (c *compiler) giveName(f *Function, closure register, name naming) {
	f.Name, f.Inferred = name.text, name.inferred
	if name.key != discard {
		c.opX(SetName, name.accessor, closure, name.key, 0)
	} else if name.accessor != 0 {
		f.Name = unistring.NewFromString(AccessorPrefix(name.accessor) + name.text.String())
	}
}

// AccessorPrefix returns what the Define flags put before a function's name.
func AccessorPrefix(flags uint8) string { return [...]string{"", "get ", "set "}[flags&^DefineHidden] }

// mayBeIndex reports whether a key might be an array index, which named sites cannot handle.
func mayBeIndex(name Text) bool { return name != "" && name[0] >= '0' && name[0] <= '9' }

// literalKey returns the name that a key which is not computed spells.
func literalKey(e ast.Expression) Text {
	switch n := e.(type) {
	case *ast.StringLiteral:
		return n.Value
	case *ast.Identifier:
		return n.Name
	case *ast.NumberLiteral:
		if b, ok := n.Value.(*big.Int); ok {
			return Text(b.String())
		}
		k, _ := numberOf(n)
		return Text(number.Format(k.Float()))
	}
	return ""
}

// numberOf returns the value of a number literal, which may be negated.
func numberOf(e ast.Expression) (heap.Value, bool) {
	switch n := e.(type) {
	case *ast.NumberLiteral:
		switch v := n.Value.(type) {
		case int64:
			return heap.Number(float64(v)), true
		case float64:
			return heap.Number(v), true
		}
	case *ast.UnaryExpression:
		if literal, ok := n.Operand.(*ast.NumberLiteral); ok && n.Operator == token.MINUS {
			if k, ok := numberOf(literal); ok {
				return heap.Number(-k.Float()), true
			}
		}
	}
	return 0, false
}

// propertyKey returns a new register with a key, and the name that it gives a function.
func (c *compiler) propertyKey(e ast.Expression, computed bool) (register, naming) {
	if !computed {
		return c.textTemp(literalKey(e)), naming{text: literalKey(e)}
	}
	key := c.copyOf(e)
	c.op(ToKey, key, key, calleeRegister)
	return key, naming{key: key}
}

func (c *compiler) newObject(dst, values register, l Literal) {
	pc := c.opD(NewObject, dst, values, len(c.Literals))
	c.Code[pc+2], c.Literals = uint64(len(l.Keys)), append(c.Literals, l)
}

func (c *compiler) emptyObject() register {
	r := c.temp()
	c.newObject(r, 0, Literal{})
	return r
}

// plainProperty returns the name and value of a property that needs neither the object nor a computed key.
func (c *compiler) plainProperty(property ast.Property) (Text, ast.Expression, bool) {
	switch n := property.(type) {
	case *ast.PropertyShort:
		return n.Name.Name, &n.Name, true
	case *ast.PropertyKeyed:
		name := literalKey(n.Key)
		plain := n.Kind == ast.PropertyKindValue && name != "__proto__" ||
			n.Kind == ast.PropertyKindMethod && c.program.FunctionOf(n.Value).Callee == nil
		return name, n.Value, plain && !n.Computed && !mayBeIndex(name)
	}
	return "", nil, false
}

func (c *compiler) objectLiteral(n *ast.ObjectLiteral, dst register) {
	l, values := Literal{Room: len(n.Value)}, c.top
	for _, property := range n.Value {
		name, value, ok := c.plainProperty(property)
		if !ok || len(l.Keys) == maxBatch || slices.Contains(l.Keys, name) {
			break
		}
		c.named(value, c.temp(), naming{text: name})
		l.Keys = append(l.Keys, name)
	}
	c.release(values)
	object, rest := dst, n.Value[len(l.Keys):]
	if len(rest) > 0 {
		object = c.scratch(dst)
	}
	if slices.ContainsFunc(rest, func(p ast.Property) bool { return isSpread(p) }) {
		l.Room += 4
	}
	c.at(n.LeftBrace)
	c.newObject(object, values, l)
	for _, property := range rest {
		c.property(property, object)
	}
	c.move(dst, object)
}

func (c *compiler) property(property ast.Property, object register) {
	defer c.release(c.top)
	if name, value, ok := c.plainProperty(property); ok {
		r := c.temp()
		c.named(value, r, naming{text: name})
		c.site(DefineField, r, object, name)
		return
	}
	n, ok := property.(*ast.PropertyKeyed)
	switch {
	case !ok:
		c.op(CopyFields, object, c.value(property.(*ast.SpreadElement).Expression), discard)
	case n.Kind != ast.PropertyKindValue:
		c.defineMethod(c.program.FunctionOf(n.Value), object, n.Key, n.Computed, 0)
	case !n.Computed && literalKey(n.Key) == "__proto__":
		c.op(SetPrototype, c.value(n.Value), object, 0)
	default:
		key, name := c.propertyKey(n.Key, n.Computed)
		value := c.temp()
		c.named(n.Value, value, name)
		c.op(Define, value, object, key)
	}
}

func isSpread(e ast.Expression) bool {
	_, ok := e.(*ast.SpreadElement)
	return ok
}

// array gathers elements, which may be holes or spread, in a new array.
func (c *compiler) array(elements []ast.Expression, dst register) {
	position, values, n := c.position, c.top, 0
	element := func(e ast.Expression) register {
		if e == nil {
			return c.constantTemp(heap.Hole)
		}
		return c.copyOf(e)
	}
	for ; n < min(len(elements), maxBatch) && !isSpread(elements[n]); n++ {
		element(elements[n])
	}
	c.release(values)
	array := dst
	if n < len(elements) {
		array = c.scratch(dst)
	}
	c.position = position
	c.op(NewArray, array, values, register(n))
	for _, e := range elements[n:] {
		top := c.top
		if spread, ok := e.(*ast.SpreadElement); ok {
			c.op(AppendAll, c.value(spread.Expression), array, 0)
		} else {
			c.op(Append, element(e), array, 0)
		}
		c.release(top)
	}
	c.move(dst, array)
}

func (c *compiler) template(n *ast.TemplateLiteral, dst register) {
	if n.Tag != nil {
		c.taggedTemplate(n, dst)
		return
	}
	result, part := c.scratch(dst), c.temp()
	started := n.Elements[0].Parsed != "" || len(n.Expressions) == 0
	if started {
		c.text(result, n.Elements[0].Parsed)
	}
	for i, e := range n.Expressions {
		value := c.value(e)
		if c.at(n.OpenQuote); started {
			c.op(ToString, part, value, 0)
			c.op(Add, result, result, part)
		} else {
			c.op(ToString, result, value, 0)
		}
		if text := n.Elements[i+1].Parsed; text != "" {
			c.text(part, text)
			c.op(Add, result, result, part)
		}
		started = true
		c.release(part + 1)
	}
	c.move(dst, result)
}

func (c *compiler) taggedTemplate(n *ast.TemplateLiteral, dst register) {
	var t Template
	for _, e := range n.Elements {
		raw := strings.ReplaceAll(strings.ReplaceAll(e.Literal, "\r\n", "\n"), "\r", "\n")
		t.Raw, t.Cooked, t.Invalid = append(t.Raw, unistring.NewFromString(raw)), append(t.Cooked, e.Parsed), append(t.Invalid, !e.Valid)
	}
	base := c.window(false)
	op := c.callee(n.Tag, base)
	c.opD(GetTemplate, c.temp(), 0, len(c.Templates))
	c.Templates = append(c.Templates, t)
	_, count := c.arguments(n.Expressions)
	c.at(n.OpenQuote)
	c.noteCall(c.op(op, dst, base, 1+count), n.Tag, n.OpenQuote)
}

func (c *compiler) metaProperty(n *ast.MetaProperty, dst register) {
	if n.Meta.Name == "import" {
		c.op(ImportMeta, dst, 0, 0)
	} else if receiver := c.source.Receiver; receiver.NewTarget != nil && receiver.Kind != scope.Initializer {
		c.move(dst, c.variable(receiver.NewTarget, false, dst))
	} else {
		c.constant(dst, heap.Undefined)
	}
}
