package vm

import (
	"cmp"

	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/snapshot"
)

// This file says how each kind of cell appears in a snapshot.

// class is what the objects of one hidden class have in common.
type class struct {
	name        snapshot.Name
	keys        []snapshot.Name
	constructor Value
}

// describe adds the edges of a cell, and returns its node's type and name and its bytes outside the heap.
func (s *snapshotter) describe(v Value, r role) (t snapshot.NodeType, name snapshot.Name, extra int) {
	switch k := v.Kind(); {
	case k >= heap.FirstObjectKind:
		t, name = s.object(v)
		return t, name, 0
	case k <= heap.KindUTF16 && isInterned(v):
		return snapshot.String, s.keyName(Key(v)), 0
	case k <= heap.KindUTF16:
		return snapshot.String, s.Graph.Strings.Add(peekString(v, maxStringName)), 0
	case k == heap.KindBigInt || k == heap.KindExternal:
		extra = s.vm.Heap.ExternalBytes(v)
	case k == KindScript:
		u := s.vm.Heap.External(v).(*unit)
		extra = s.vm.Heap.ExternalBytes(v) - len(u.Text)
	}
	t, text := s.internalCell(v, r)
	return t, s.Intern(text), extra
}

func (s *snapshotter) internalCell(v Value, r role) (snapshot.NodeType, string) {
	switch v.Kind() {
	case heap.KindRope:
		s.internal("first", v.Slot(ropeFirst))
		s.internal("second", v.Slot(ropeSecond))
		return snapshot.ConsString, "(concatenated string)"
	case heap.KindSlice:
		s.internal("parent", v.Slot(sliceParent))
		return snapshot.SlicedString, "(sliced string)"
	case heap.KindSymbol:
		s.internal("name", v.Slot(symbolDescription))
		s.list(snapshot.HiddenEdge, v.Slots()[symbolMethod:])
		return snapshot.Symbol, "symbol"
	case heap.KindBigInt:
		return snapshot.BigInt, "bigint"
	case heap.KindExternal:
		if r == roleBytes {
			return snapshot.Native, "system / JSArrayBufferData"
		}
		return snapshot.Hidden, "system / Foreign"
	case heap.KindWeakCell:
		s.named(snapshot.WeakEdge, "target", v.Slot(heap.WeakTarget))
		s.named(snapshot.WeakEdge, "unregister_token", v.Slot(heap.WeakToken))
		s.list(snapshot.HiddenEdge, v.Slots()[heap.WeakHoldings:])
		return snapshot.Hidden, "system / WeakCell"
	case heap.KindWeakTable:
		s.ephemerons(v)
		return snapshot.Array, ""
	case heap.KindTable, heap.KindList:
		return s.store(v, r)
	case KindEnvironment:
		s.environment(v)
		return snapshot.Object, "system / Context"
	case KindShape:
		s.shape(s.vm.shapeIn(v))
		return snapshot.ObjectShape, "system / Map"
	case KindShared:
		s.slots(v.Slots(), "", "script", "name_or_scope_info", "constant_pool")
		s.setRole(v.Slot(sharedConstants), roleCode)
		return snapshot.Code, codeAt(v.Slot(sharedCode)).name()
	case KindScript:
		return snapshot.Code, s.script(v)
	case KindAccessor:
		s.slots(v.Slots(), "getter", "setter")
		return snapshot.Hidden, "system / AccessorPair"
	case KindBox:
		s.slots(v.Slots(), "value")
		return snapshot.Hidden, "system / Cell"
	}
	s.slots(v.Slots())
	switch v.Kind() {
	case KindReaction:
		return snapshot.Hidden, "system / PromiseReaction"
	case KindModule:
		return snapshot.Hidden, "system / SourceTextModule"
	}
	return snapshot.Hidden, "system / Record"
}

// slots adds an internal edge for each value that has a name, and a hidden one for the others.
func (s *snapshotter) slots(values []Value, names ...string) {
	for i, v := range values {
		if i < len(names) && names[i] != "" {
			s.internal(names[i], v)
		} else {
			s.edge(snapshot.HiddenEdge, snapshot.Name(i), v)
		}
	}
}

// store describes a list or a table. What an object's own edges show is not repeated.
func (s *snapshotter) store(v Value, r role) (snapshot.NodeType, string) {
	switch {
	case r == roleElements:
		return snapshot.Array, "(object elements)"
	case r == roleProperties && v.Kind() == heap.KindList:
		return snapshot.Hidden, "system / PropertyArray"
	case r == roleProperties:
		for i, e := 0, v.Entries(); i < len(e); i += heap.TableStride {
			s.edge(snapshot.InternalEdge, s.number(i), e[i])
		}
		return snapshot.Array, "(object properties)"
	case r == roleCode:
		s.list(snapshot.InternalEdge, v.Items())
		return snapshot.Code, "(constant pool)"
	case v.Kind() == heap.KindTable:
		s.list(snapshot.InternalEdge, v.Entries())
		s.internal("next_table", v.Item(heap.TableNext))
	default:
		s.list(snapshot.InternalEdge, v.Items())
	}
	return snapshot.Array, ""
}

func (s *snapshotter) ephemerons(table Value) {
	for i, e := 0, table.Entries(); i < len(e); i += heap.TableStride {
		key, value := e[i], e[i+1]
		keyNumber, alive := s.census.Number(key)
		if !alive {
			continue
		}
		s.edge(snapshot.WeakEdge, s.number(i), key)
		if valueNumber, ok := s.census.Number(value); ok {
			s.edge(snapshot.WeakEdge, s.number(i+1), value)
			for n, from := range [...]snapshot.Node{s.from, s.firstCell + snapshot.Node(keyNumber)} {
				name := snapshot.PairName(i+n, s.pairLabel(key), s.id(key), s.pairLabel(value), s.id(value), s.id(table))
				s.AddEdge(from, snapshot.InternalEdge, s.Graph.Strings.Add(name), s.firstCell+snapshot.Node(valueNumber))
			}
		}
	}
}

func (s *snapshotter) pairLabel(v Value) string {
	if v.IsObject() {
		return s.Graph.Strings.Text(s.classOf(v).name)
	}
	return s.vm.GoString(s.vm.TypeOf(v))
}

func (s *snapshotter) context(name string, environment Value) {
	if environment == Undefined {
		s.AddEdge(s.from, snapshot.InternalEdge, s.Intern(name), realmNode)
	}
	s.internal(name, environment)
}

func (s *snapshotter) siteOf(v Value) uint32 {
	i, _ := s.census.Number(v)
	return s.census.Sites[i]
}

func (s *snapshotter) environment(e Value) {
	u, names := s.vm.variableNames(s.siteOf(e))
	for i, v := range e.Items()[environmentVariables:] {
		if v.Is(KindBox) {
			// An export is a variable of the module that made its box, and of no importer.
			s.edge(snapshot.HiddenEdge, snapshot.Name(i), v)
			if c, _ := s.vm.code.find(s.siteOf(v)); c == nil || c.unit != u {
				continue
			}
			v = v.Slot(0)
		}
		s.named(snapshot.ContextEdge, names[i], v)
	}
	s.context("previous", e.Item(environmentParent))
}

func (s *snapshotter) shape(shape *shape) {
	s.slots(shape.cell.Slots()[:shapeHeader], "prototype", "back_pointer", "key", "constructor")
	if shape.parent != nil {
		parent, _ := s.census.Number(shape.parent.cell)
		s.AddEdge(s.firstCell+snapshot.Node(parent), snapshot.WeakEdge, s.Intern("transition"), s.from)
	}
}

func (s *snapshotter) script(v Value) string {
	u := s.vm.Heap.External(v).(*unit)
	source := s.firstCell + snapshot.Node(len(s.census.Cells)+len(s.scripts))
	s.scripts = append(s.scripts, u)
	s.AddEdge(s.from, snapshot.InternalEdge, s.Intern("source"), source)
	s.slots(v.Slots(), "", "shared_function_infos", "eval_from", "module", "name")
	s.setRole(v.Slot(scriptFunctions), roleCode)
	if u.Name == "" {
		return "system / Script"
	}
	return u.Name
}

func (s *snapshotter) keyName(k Key) snapshot.Name {
	name, ok := s.keyNames[k]
	if ok {
		return name
	}
	switch {
	case !k.IsSymbol():
		name = s.Intern(peekString(Value(k), maxStringName))
	case SymbolDescription(Value(k)) == Undefined:
		name = s.Intern("<symbol>")
	case k.isPrivate() && k != s.vm.Names.stackTrace && k != s.vm.Names.errorLocation:
		name = s.Intern(peekString(SymbolDescription(Value(k)), maxStringName))
	default:
		name = s.Intern("<symbol " + peekString(SymbolDescription(Value(k)), maxStringName) + ">")
	}
	s.keyNames[k] = name
	return name
}

// classOf describes the hidden class of o, the first time that one of its objects is met.
func (s *snapshotter) classOf(o Value) *class {
	c, shape := &s.classes[o.Class()], s.vm.shapeOf(o)
	if c.name != 0 {
		return c
	}
	c.name, c.constructor = s.Intern(s.vm.ClassName(o)), shape.cell.Slot(shapeConstructor)
	if c.constructor == Undefined && shape.prototype() != Null {
		c.constructor = s.vm.peekOwn(shape.prototype(), s.vm.Names.Constructor)
	}
	owner, _ := s.census.Number(shape.cell)
	for _, p := range shape.list() {
		c.keys = append(c.keys, s.keyName(p.key))
		s.attributes(s.firstCell+snapshot.Node(owner), p.key, p.attributes)
	}
	return c
}

func (s *snapshotter) attributes(owner snapshot.Node, k Key, a Attributes) {
	if a != 0 && !k.isPrivate() {
		s.engine.Properties = append(s.engine.Properties, snapshot.Property{Owner: owner, Name: s.keyName(k), Attributes: snapshot.Attributes(a)})
	}
}

func (s *snapshotter) property(name snapshot.Name, v Value, a Attributes) {
	if s.edge(snapshot.PropertyEdge, name, v); a&Accessor != 0 {
		s.named(snapshot.PropertyEdge, "get "+s.Graph.Strings.Text(name), v.Slot(0))
		s.named(snapshot.PropertyEdge, "set "+s.Graph.Strings.Text(name), v.Slot(1))
	}
}

func (s *snapshotter) object(o Value) (snapshot.NodeType, snapshot.Name) {
	vm, shape, c := s.vm, s.vm.shapeOf(o), s.classOf(o)
	t, name := snapshot.Object, c.name
	switch {
	case o == vm.intrinsics[globalLexicals]:
		vm.eachOwn(o, func(k Key, v Value, _ Attributes) { s.edge(snapshot.ContextEdge, s.keyName(k), v) })
		s.context("previous", Undefined)
		name = s.Intern("system / Context")
	case shape.flags&shapeDictionary != 0:
		vm.eachOwn(o, func(k Key, v Value, a Attributes) {
			if k.IsIndex() {
				s.edge(snapshot.ElementEdge, snapshot.Name(k.Index()), v)
			} else {
				s.property(s.keyName(k), v, a)
				s.attributes(s.from, k, a)
			}
		})
		// All dictionaries with one prototype share a hidden class, though not a name.
		if name = s.Intern(vm.ClassName(o)); o == vm.Global() {
			name = s.Intern("global")
		}
	default:
		for i, key := range c.keys {
			p := shape.place(o, i)
			s.property(key, p.value(), p.attributes)
		}
		if o.Header().Flags&heap.FlagPrototype != 0 {
			name = s.Intern(vm.ClassName(o))
		}
	}
	s.edge(snapshot.PropertyEdge, s.edgeNames.proto, shape.prototype())
	if elements := o.Slot(slotElements); elements != vm.noElements {
		s.list(snapshot.ElementEdge, elements.Items())
		s.edge(snapshot.InternalEdge, s.edgeNames.elements, elements)
		s.setRole(elements, roleElements)
	}
	s.edge(snapshot.InternalEdge, s.edgeNames.properties, o.Slot(slotProperties))
	s.setRole(o.Slot(slotProperties), roleProperties)
	s.edge(snapshot.InternalEdge, s.edgeNames.hiddenClass, shape.cell)
	if o.IsCallable() && o.Kind() != KindCallableProxy {
		return snapshot.Closure, s.Intern(s.function(o))
	}
	s.locate(c.constructor)
	if o.Kind() != KindObject && o.Kind() != KindArray {
		if special, text := s.internalSlots(o, o.Slots()[objectSlots:shape.family.first]); text != "" {
			return special, s.Intern(text)
		}
	}
	return t, name
}

// internalSlots adds the edges of a built-in object. It returns a name if V8 has a special one.
func (s *snapshotter) internalSlots(o Value, slots []Value) (snapshot.NodeType, string) {
	switch k := o.Kind(); {
	case k == KindProxy || k == KindCallableProxy:
		s.slots(slots, "target", "handler")
		return snapshot.Hidden, "system / JSProxy"
	case k == KindRegExp:
		if s.slots(slots, "source"); slots[0].IsString() {
			return snapshot.RegExp, cmp.Or(peekString(slots[0], maxStringName), "(?:)")
		}
	case k >= KindGenerator && k <= KindAsyncCall:
		s.slots(slots, "function", "parameters_and_registers", "", "", "promise")
		return snapshot.Object, "Generator"
	case k == KindArrayBuffer:
		s.slots(slots, "backing_store")
		s.setRole(slots[BufferData], roleBytes)
	case k == KindDataView || IsTypedArray(o):
		s.slots(slots, "buffer")
		return snapshot.Object, s.constructorName(o)
	case k >= KindMap && k <= KindWeakSet:
		s.slots(slots, "table")
		return snapshot.Object, s.constructorName(o)
	case k == KindPromise:
		s.slots(slots, "", "reactions_or_result")
	default:
		s.slots(slots)
	}
	return snapshot.Object, ""
}

// constructorName names an instance of a built-in class, or of a subclass, after its constructor and not its tag.
func (s *snapshotter) constructorName(o Value) string {
	if f := s.classOf(o).constructor; f.IsCallable() {
		return s.vm.FunctionName(f)
	}
	return ""
}

func (s *snapshotter) function(f Value) string {
	slots := f.Slots()[objectSlots:]
	switch f.Kind() {
	case KindBound:
		s.slots(slots, "bound_function", "bound_this", "bindings")
		return "native_bind"
	case KindNative:
		s.slots(slots)
	default:
		s.context("context", slots[functionEnvironment])
		if extra := slots[functionExtra]; extra.Is(KindShape) {
			s.internal("initial_map", extra)
		} else {
			s.internal("home_object", extra)
		}
		s.internal("shared", slots[functionShared])
		s.slots(slots[functionFields:], "fields")
		s.locate(f)
	}
	return s.vm.FunctionName(f)
}

// locate gives the current node the place of a function's parameters, if that has a source.
func (s *snapshotter) locate(f Value) {
	if !f.Is(KindFunction) && !f.Is(KindClass) {
		return
	}
	c := codeOf(f)
	if c != s.lastCode {
		where, ok := s.functions[c]
		if !ok {
			line, column := c.unit.lineAndColumn(c.ParamsAt)
			where = snapshot.Location{ScriptID: uint32(c.unit.id), Line: uint32(line - 1), Column: uint32(column - 1)}
			s.functions[c] = where
		}
		s.lastCode, s.lastLocation = c, where
	}
	s.lastLocation.Node = s.from
	s.Graph.Locations = append(s.Graph.Locations, s.lastLocation)
}
