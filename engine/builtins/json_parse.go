package builtins

import (
	"fmt"
	"strconv"
	"strings"

	js "github.com/heapscope/heapscope/engine/vm"
)

func (l *library) installJSON(vm *VM) {
	defineNamespace(vm, "JSON", []method{{"parse", 2, jsonParse}, {"stringify", 3, l.jsonStringify}})
}

func jsonParse(vm *VM, args Args) Value {
	v := ParseJSON(vm, vm.Text(vm.ToString(args.At(0))))
	if !args.At(1).IsCallable() {
		return v
	}
	root := vm.NewObject()
	vm.Define(root, vm.Key(""), v, 0)
	return revive(vm, args.At(1), root, vm.Key(""))
}

// revive is InternalizeJSONProperty.
func revive(vm *VM, reviver, holder Value, k Key) Value {
	vm.Descend()
	v := vm.Get(holder, k)
	reviveMember := func(k Key) {
		if revived := revive(vm, reviver, v, k); revived == undefined {
			vm.Delete(v, k)
		} else {
			vm.DefineOwnProperty(v, k, js.DataDescriptor(revived, 0))
		}
	}
	if vm.IsArray(v) {
		for i := range vm.LengthOf(v) {
			reviveMember(vm.IntKey(i))
		}
	} else if v.IsObject() {
		for _, k := range vm.EnumerableKeys(v) {
			reviveMember(k)
		}
	}
	vm.Ascend()
	return vm.Call(reviver, holder, vm.KeyValue(k), v)
}

// ParseJSON is JSON.parse without a reviver.
func ParseJSON(vm *VM, text js.Text) Value {
	if text.Wide != nil {
		return (&jsonParser[uint16]{vm: vm, text: text, units: text.Wide}).document()
	}
	return (&jsonParser[byte]{vm: vm, text: text, units: text.Latin1}).document()
}

type jsonParser[Unit byte | uint16] struct {
	vm    *VM
	text  js.Text
	units []Unit // of text
	at    int
	// members has the elements, or keys and values, of the open arrays and objects, which are made once
	// their size is known.
	members   []Value
	unescaped js.Builder
}

func (p *jsonParser[Unit]) document() Value {
	v := p.value()
	if p.skipSpace(); p.at < len(p.units) {
		panic(p.fail("Unexpected non-whitespace character after JSON"))
	}
	return v
}

// peek returns the next unit, or 0 at the end, which is valid nowhere.
func (p *jsonParser[Unit]) peek() Unit {
	if p.at < len(p.units) {
		return p.units[p.at]
	}
	return 0
}

func (p *jsonParser[Unit]) skipSpace() Unit {
	for {
		c := p.peek()
		if c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
		p.at++
	}
}

func (p *jsonParser[Unit]) take(c Unit) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *jsonParser[Unit]) fail(problem string) js.Thrown {
	return p.vm.SyntaxError("%s at position %d", problem, p.at)
}

func (p *jsonParser[Unit]) unexpected() js.Thrown {
	if p.at >= len(p.units) {
		return p.vm.SyntaxError("Unexpected end of JSON input")
	}
	const context = 10
	quoted := `"` + p.text.String() + `"`
	if n := len(p.units); n > 4*context {
		from, to := max(0, p.at-context), min(n, p.at+context)
		quoted = fmt.Sprintf(`%s"%s"%s`, "..."[:3*min(from, 1)], p.text.Slice(from, to), "..."[:3*min(n-to, 1)])
	}
	return p.vm.SyntaxError("Unexpected token '%s', %s is not valid JSON", p.text.Slice(p.at, p.at+1), quoted)
}

func (p *jsonParser[Unit]) value() Value {
	switch c := p.skipSpace(); {
	case c == '"':
		return p.vm.NewString(p.string())
	case c == '{':
		return p.object()
	case c == '[':
		return p.array()
	case c == '-' || c-'0' <= 9:
		return p.number()
	case c == 't':
		return p.word("true", js.True)
	case c == 'f':
		return p.word("false", js.False)
	}
	return p.word("null", null)
}

func (p *jsonParser[Unit]) word(spelling string, v Value) Value {
	for i := range len(spelling) {
		if !p.take(Unit(spelling[i])) {
			panic(p.unexpected())
		}
	}
	return v
}

// open enters an array or object, and reports whether it has a first member.
func (p *jsonParser[Unit]) open(closer Unit) bool {
	p.vm.Descend()
	p.at++
	p.skipSpace()
	return !p.take(closer)
}

// more reports whether another member follows.
func (p *jsonParser[Unit]) more(closer Unit, after string) bool {
	c := p.skipSpace()
	if c != ',' && c != closer {
		panic(p.fail(fmt.Sprintf("Expected ',' or '%c' after %s in JSON", closer, after)))
	}
	p.at++
	return c == ','
}

// close leaves an array or object, and returns its members.
func (p *jsonParser[Unit]) close(first int) []Value {
	p.vm.Ascend()
	members := p.members[first:]
	p.members = p.members[:first]
	return members
}

func (p *jsonParser[Unit]) array() Value {
	first := len(p.members)
	for more := p.open(']'); more; more = p.more(']', "array element") {
		v := p.value()
		p.members = gather(p.vm, p.members, v)
	}
	return p.vm.NewArray(p.close(first)...)
}

func (p *jsonParser[Unit]) object() Value {
	first := len(p.members)
	for more := p.open('}'); more; more = p.more('}', "property value") {
		if p.skipSpace() != '"' {
			if len(p.members) == first {
				panic(p.fail("Expected property name or '}' in JSON"))
			}
			panic(p.fail("Expected double-quoted property name in JSON"))
		}
		k := p.vm.TextKey(p.string())
		if p.skipSpace(); !p.take(':') {
			panic(p.fail("Expected ':' after property name in JSON"))
		}
		v := p.value()
		p.members = gather(p.vm, gather(p.vm, p.members, Value(k)), v)
	}
	members := p.close(first)
	o := p.vm.NewObjectSized(len(members) / 2)
	for ; len(members) > 0; members = members[2:] {
		p.vm.Define(o, Key(members[0]), members[1], 0)
	}
	return o
}

// string reads a string. The result is valid until the next.
func (p *jsonParser[Unit]) string() js.Text {
	p.at++
	for escaped := false; ; escaped = true {
		start, end, units := p.at, p.at, p.units
		for end < len(units) && units[end] != '"' && units[end] != '\\' && units[end] >= ' ' {
			end++
		}
		p.at = end
		if !escaped {
			if p.take('"') {
				return p.text.Slice(start, end)
			}
			p.unescaped.Reset()
		}
		p.unescaped.WriteText(p.text.Slice(start, end))
		switch {
		case p.take('"'):
			return p.unescaped.Text()
		case p.take('\\'):
			p.unescaped.WriteUnit(p.escape())
		case end == len(units):
			panic(p.fail("Unterminated string in JSON"))
		default:
			panic(p.fail("Bad control character in string literal in JSON"))
		}
	}
}

func (p *jsonParser[Unit]) escape() uint16 {
	if p.take('u') {
		unit := hexAt(p.text, p.at, 4)
		if unit < 0 {
			panic(p.fail("Bad Unicode escape in JSON"))
		}
		p.at += 4
		return uint16(unit)
	}
	i := strings.IndexRune(`"\/bfnrt`, rune(p.peek()))
	if i < 0 {
		panic(p.fail("Bad escaped character in JSON"))
	}
	p.at++
	return uint16("\"\\/\b\f\n\r\t"[i])
}

// digits reads one digit or more. The value is right if there are few enough.
func (p *jsonParser[Unit]) digits(problem string) (value int) {
	if p.peek()-'0' > 9 {
		panic(p.fail(problem))
	}
	for ; p.peek()-'0' <= 9; p.at++ {
		value = value*10 + int(p.peek()-'0')
	}
	return value
}

func (p *jsonParser[Unit]) number() Value {
	const exactDigits = 15
	start := p.at
	negative, whole := p.take('-'), 0
	if !p.take('0') {
		whole = p.digits("No number after minus sign in JSON")
	} else if p.peek()-'0' <= 9 {
		panic(p.fail("Unexpected number in JSON"))
	}
	wholeEnd := p.at
	if p.take('.') {
		p.digits("Unterminated fractional number in JSON")
	}
	if p.take('e') || p.take('E') {
		_ = p.take('+') || p.take('-')
		p.digits("Exponent part is missing a number in JSON")
	}
	switch {
	case p.at > wholeEnd || p.at-start > exactDigits:
		text := make([]byte, 0, 32)
		for _, c := range p.units[start:p.at] {
			text = append(text, byte(c))
		}
		f, _ := strconv.ParseFloat(string(text), 64) // out of range gives the infinity that we want
		return js.Number(f)
	case negative:
		return js.Number(-float64(whole))
	}
	return js.Int(whole)
}
