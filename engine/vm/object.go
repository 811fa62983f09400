package vm

import "github.com/heapscope/heapscope/engine/heap"

// Exotic overrides the internal methods of one kind of object. Such an object
// must keep nothing that it claims in its ordinary properties or elements.
type Exotic struct {
	// Claims says which keys go to the next six methods. If nil, all do.
	Claims            func(vm *VM, o Value, k Key) bool
	GetOwnProperty    func(vm *VM, o Value, k Key) (Descriptor, bool)
	DefineOwnProperty func(vm *VM, o Value, k Key, d Descriptor) bool
	Delete            func(vm *VM, o Value, k Key) bool
	// The rest may be nil. Has, Get and Set then go by GetOwnProperty.
	Has func(vm *VM, o Value, k Key) bool
	Get func(vm *VM, o Value, k Key, receiver Value) Value
	Set func(vm *VM, o Value, k Key, v, receiver Value) bool

	OwnKeys           func(vm *VM, o Value) []Key
	GetPrototypeOf    func(vm *VM, o Value) Value
	SetPrototypeOf    func(vm *VM, o, prototype Value) bool
	IsExtensible      func(vm *VM, o Value) bool
	PreventExtensions func(vm *VM, o Value) bool

	// These are for KindCallableProxy, whose internal slot 2 is True if it is a constructor.
	Call      func(vm *VM, f, this Value, args []Value) Value
	Construct func(vm *VM, f, newTarget Value, args []Value) Value
}

// SetExotic gives a kind of object its own internal methods.
func (vm *VM) SetExotic(k Kind, e *Exotic) { vm.exotics[k] = e }

// claimant returns the methods that answer for a key of o, or nil for the ordinary ones.
func (vm *VM) claimant(o Value, k Key) *Exotic {
	if e := vm.exotics[o.Kind()]; e != nil && !k.isPrivate() && (e.Claims == nil || e.Claims(vm, o, k)) {
		return e
	}
	return nil
}

// GetPrototypeOf returns the prototype of an object, or Null.
func (vm *VM) GetPrototypeOf(o Value) Value {
	if e := vm.exotics[o.Kind()]; e != nil && e.GetPrototypeOf != nil {
		vm.CheckInterrupt() // With a proxy, a chain can be a ring.
		return e.GetPrototypeOf(vm, o)
	}
	return vm.shapeOf(o).prototype()
}

// SetPrototypeOf is [[SetPrototypeOf]].
func (vm *VM) SetPrototypeOf(o, prototype Value) bool {
	if e := vm.exotics[o.Kind()]; e != nil && e.SetPrototypeOf != nil {
		return e.SetPrototypeOf(vm, o, prototype)
	}
	s := vm.shapeOf(o)
	if s.prototype() == prototype {
		return true
	}
	if s.flags&shapeNotExtensible != 0 || o == vm.intrinsics[ObjectPrototype] {
		return false
	}
	// A proxy's own prototype is null, which ends this walk as it must.
	for p := prototype; p != Null; p = vm.shapeOf(p).prototype() {
		if p == o {
			return false
		}
	}
	if s.flags&shapeDictionary != 0 {
		vm.setShape(o, vm.dictionaryShape(o, prototype, s.flags))
		return true
	}
	root := vm.rootShape(o.Kind(), prototype, s.family.first-objectSlots, s.family.inline, s.flags&shapeLazy)
	vm.setShape(o, vm.replay(s, root, func(p property) Attributes { return p.attributes }))
	return true
}

// IsExtensible is [[IsExtensible]].
func (vm *VM) IsExtensible(o Value) bool {
	if e := vm.exotics[o.Kind()]; e != nil && e.IsExtensible != nil {
		return e.IsExtensible(vm, o)
	}
	return vm.shapeOf(o).flags&shapeNotExtensible == 0
}

// PreventExtensions is [[PreventExtensions]].
func (vm *VM) PreventExtensions(o Value) bool {
	if e := vm.exotics[o.Kind()]; e != nil && e.PreventExtensions != nil {
		return e.PreventExtensions(vm, o)
	}
	return vm.OrdinaryPreventExtensions(o)
}

// OrdinaryPreventExtensions is PreventExtensions without asking an Exotic.
func (vm *VM) OrdinaryPreventExtensions(o Value) bool {
	vm.settledShape(o)
	// The interpreter fills holes without looking at the shape, so none may remain.
	if o.Slot(slotElements).Len() > 0 {
		vm.toDictionary(o, shapeSparse)
	}
	vm.addFlags(o, shapeNotExtensible)
	return true
}

// GetOwnProperty returns the complete descriptor of an own property.
func (vm *VM) GetOwnProperty(o Value, k Key) (Descriptor, bool) {
	if e := vm.claimant(o, k); e != nil {
		return e.GetOwnProperty(vm, o, k)
	}
	return vm.ordinaryDescriptor(o, k)
}

func (vm *VM) ordinaryDescriptor(o Value, k Key) (Descriptor, bool) {
	if vm.isArrayLength(o, k) {
		return vm.lengthDescriptor(o), true
	}
	p := vm.findOwn(o, k)
	if p.cell == 0 {
		return Descriptor{}, false
	}
	return p.descriptor(), true
}

func (p place) descriptor() Descriptor {
	if p.attributes&Accessor != 0 {
		return AccessorDescriptor(p.value().Slot(0), p.value().Slot(1), p.attributes&^Accessor)
	}
	return DataDescriptor(p.value(), p.attributes)
}

// HasOwn reports whether the object has an own property.
func (vm *VM) HasOwn(o Value, k Key) bool {
	vm.Use(o)
	if e := vm.claimant(o, k); e != nil {
		_, ok := e.GetOwnProperty(vm, o, k)
		return ok
	}
	return vm.findOwn(o, k).cell != 0 || vm.isArrayLength(o, k)
}

// Has is [[HasProperty]].
func (vm *VM) Has(o Value, k Key) bool {
	for ; o != Null; o = vm.shapeOf(o).prototype() {
		if e := vm.claimant(o, k); e != nil && e.Has != nil {
			return e.Has(vm, o, k)
		}
		if vm.HasOwn(o, k) {
			return true
		}
	}
	return false
}

// IsCompatibleDescriptor reports whether an existing property may be redefined by d.
func (vm *VM) IsCompatibleDescriptor(d, current Descriptor) bool {
	switch {
	case current.Configurable():
		return true
	case d.Configurable(), d.Has&HasEnumerable != 0 && d.Enumerable() != current.Enumerable():
		return false
	case current.IsAccessor():
		return !d.IsData() && (d.Has&HasGetter == 0 || d.Getter == current.Getter) &&
			(d.Has&HasSetter == 0 || d.Setter == current.Setter)
	case d.IsAccessor():
		return false
	}
	return current.Writable() || !d.Writable() && (d.Has&HasValue == 0 || vm.SameValue(d.Value, current.Value))
}

// DefineOwnProperty is [[DefineOwnProperty]].
func (vm *VM) DefineOwnProperty(o Value, k Key, d Descriptor) bool {
	if e := vm.claimant(o, k); e != nil {
		return e.DefineOwnProperty(vm, o, k, d)
	}
	return vm.ordinaryDefine(o, k, d)
}

func (vm *VM) ordinaryDefine(o Value, k Key, d Descriptor) bool {
	if vm.isArrayLength(o, k) {
		return vm.defineLength(o, d)
	}
	p := vm.findOwn(o, k)
	if p.cell == 0 {
		if !vm.canAdd(o, k) {
			return false
		}
		v, a := vm.merge(d, Descriptor{Attributes: Fixed})
		vm.addOwn(o, k, v, a, false)
		return true
	}
	current := p.descriptor()
	if !vm.IsCompatibleDescriptor(d, current) {
		return false
	}
	v, a := vm.merge(d, current)
	if a != p.attributes {
		p = vm.reconfigure(o, k, a)
	}
	vm.overwrite(o, k, p, v)
	return true
}

func (vm *VM) canAdd(o Value, k Key) bool {
	flags := vm.shapeOf(o).flags
	return flags&shapeNotExtensible == 0 && (flags&shapeFixedLength == 0 || !k.IsIndex() || k.Index() < ArrayLength(o))
}

// merge returns what to store for a property once d is applied to current.
func (vm *VM) merge(d, current Descriptor) (Value, Attributes) {
	if current.IsAccessor() {
		current.Attributes |= ReadOnly
	}
	given := Attributes(d.Has) & Fixed
	a := d.Attributes&given | current.Attributes&^given
	if d.Has&HasGetter != 0 {
		current.Getter = d.Getter
	}
	if d.Has&HasSetter != 0 {
		current.Setter = d.Setter
	}
	if d.Has&HasValue != 0 {
		current.Value = d.Value
	}
	if d.IsAccessor() || current.IsAccessor() && !d.IsData() {
		return vm.newCell(KindAccessor, current.Getter, current.Setter), a&^ReadOnly | Accessor
	}
	return current.Value, a
}

// DefineOrThrow is DefinePropertyOrThrow.
func (vm *VM) DefineOrThrow(o Value, k Key, d Descriptor) {
	if vm.DefineOwnProperty(o, k, d) {
		return
	}
	if vm.exotics[o.Kind()] == nil && !vm.HasOwn(o, k) {
		panic(vm.TypeError("Cannot define property %s, object is not extensible", vm.KeyString(k)))
	}
	panic(vm.TypeError("Cannot redefine property: %s", vm.KeyString(k)))
}

// Define makes a data property or throws. With no attributes it is CreateDataPropertyOrThrow.
func (vm *VM) Define(o Value, k Key, v Value, a Attributes) {
	if vm.exotics[o.Kind()] == nil && vm.findOwn(o, k).cell == 0 && vm.canAdd(o, k) && !vm.isArrayLength(o, k) {
		vm.addOwn(o, k, v, a, false)
		return
	}
	vm.DefineOrThrow(o, k, DataDescriptor(v, a))
}

// Delete is [[Delete]].
func (vm *VM) Delete(o Value, k Key) bool {
	if e := vm.claimant(o, k); e != nil {
		return e.Delete(vm, o, k)
	}
	p := vm.findOwn(o, k)
	if p.attributes&DontDelete != 0 || vm.isArrayLength(o, k) {
		return false
	}
	if p.cell != 0 {
		vm.removeOwn(o, k)
	}
	return true
}

// DeleteOrThrow is DeletePropertyOrThrow.
func (vm *VM) DeleteOrThrow(o Value, k Key) {
	if !vm.Delete(o, k) {
		panic(vm.TypeError("Cannot delete property '%s' of %s", vm.KeyString(k), vm.Describe(o)))
	}
}

// OwnKeys is [[OwnPropertyKeys]].
func (vm *VM) OwnKeys(o Value) []Key {
	vm.Use(o)
	if e := vm.exotics[o.Kind()]; e != nil && e.OwnKeys != nil {
		return e.OwnKeys(vm, o)
	}
	return vm.OrdinaryOwnKeys(o)
}

// EnumerableKeys returns the keys that Object.keys lists.
func (vm *VM) EnumerableKeys(o Value) []Key {
	if vm.exotics[o.Kind()] == nil {
		vm.Use(o)
		return vm.ordinaryKeys(o, true)
	}
	var keys []Key
	for _, k := range vm.OwnKeys(o) {
		if !k.IsSymbol() {
			if d, ok := vm.GetOwnProperty(o, k); ok && d.Enumerable() {
				keys = append(keys, k)
			}
		}
	}
	return keys
}

// Get returns v[k] for any v. It throws for undefined and null.
func (vm *VM) Get(v Value, k Key) Value {
	if v.IsObject() {
		return vm.GetWithReceiver(v, k, v)
	}
	if v.IsNullish() {
		panic(vm.TypeError("Cannot read properties of %s (reading '%s')", vm.Describe(v), vm.KeyString(k)))
	}
	if v.IsString() {
		if k == vm.Names.Length {
			return Int(v.Len())
		}
		if k.IsIndex() && k.Index() < v.Len() {
			return vm.Character(vm.Text(v).At(k.Index()))
		}
	}
	return vm.GetWithReceiver(vm.primitivePrototype(v), k, v)
}

// GetWithReceiver is [[Get]].
func (vm *VM) GetWithReceiver(o Value, k Key, receiver Value) Value {
	for ; o != Null; o = vm.shapeOf(o).prototype() {
		vm.Use(o)
		if e := vm.claimant(o, k); e != nil {
			if e.Get != nil {
				return e.Get(vm, o, k, receiver)
			}
			if d, ok := e.GetOwnProperty(vm, o, k); ok && d.IsAccessor() {
				return vm.callGetter(d.Getter, receiver)
			} else if ok {
				return d.Value
			}
		} else if p := vm.findOwn(o, k); p.attributes&Accessor != 0 {
			return vm.callGetter(p.value().Slot(0), receiver)
		} else if p.cell != 0 {
			return p.value()
		} else if vm.isArrayLength(o, k) {
			return o.Internal(arrayLength)
		}
	}
	return Undefined
}

func (vm *VM) callGetter(getter, receiver Value) Value {
	if getter == Undefined {
		return Undefined
	}
	return vm.Call(getter, receiver)
}

// Peek returns the value of a data property of o or its prototypes without
// running a script or counting as a use. It is undefined for anything else.
func (vm *VM) Peek(o Value, k Key) Value {
	for ; o != Null && vm.claimant(o, k) == nil; o = vm.shapeOf(o).prototype() {
		if p := vm.findOwn(o, k); p.attributes&Accessor != 0 {
			break
		} else if p.cell != 0 {
			return p.value()
		}
	}
	return Undefined
}

// GetMethod returns v[k] if it is a function, and Undefined if it is undefined or null. Otherwise it throws.
func (vm *VM) GetMethod(v Value, k Key) Value {
	f := vm.Get(v, k)
	if f.IsNullish() {
		return Undefined
	}
	return vm.RequireCallable(f)
}

// Set does o[k] = v as strict code does, for any o.
func (vm *VM) Set(o Value, k Key, v Value) { vm.assign(o, k, v, true, false) }

// SetWithReceiver is [[Set]].
func (vm *VM) SetWithReceiver(o Value, k Key, v, receiver Value) bool {
	return vm.set(o, k, v, receiver, false)
}

func (vm *VM) assign(o Value, k Key, v Value, strict, computed bool) {
	holder := o
	if o.IsNullish() {
		panic(vm.TypeError("Cannot set properties of %s (setting '%s')", vm.Describe(o), vm.KeyString(k)))
	} else if !o.IsObject() {
		holder = vm.ToObject(o)
	}
	if !vm.set(holder, k, v, o, computed) && strict {
		panic(vm.assignmentError(o, k))
	}
}

func (vm *VM) assignmentError(o Value, k Key) Thrown {
	name := vm.KeyString(k)
	if !o.IsObject() {
		return vm.TypeError("Cannot create property '%s' on %s '%s'", name, vm.GoString(vm.TypeOf(o)), vm.Describe(o))
	}
	for p := o; p != Null; p = vm.shapeOf(p).prototype() {
		if p.Is(KindProxy) || p.Is(KindCallableProxy) {
			return vm.TypeError("'set' on proxy: trap returned falsish for property '%s'", name)
		}
		if d, ok := vm.ordinaryDescriptor(p, k); ok && d.IsAccessor() {
			return vm.TypeError("Cannot set property %s of %s which has only a getter", name, vm.Describe(o))
		} else if ok && !d.Writable() || vm.claimant(p, k) != nil {
			return vm.TypeError("Cannot assign to read only property '%s' of object '%s'", name, vm.Describe(o))
		}
	}
	return vm.TypeError("Cannot add property %s, object is not extensible", name)
}

func (vm *VM) set(start Value, k Key, v, receiver Value, computed bool) bool {
	for o := start; o != Null; o = vm.shapeOf(o).prototype() {
		var d Descriptor
		var found bool
		if e := vm.claimant(o, k); e != nil && e.Set != nil {
			return e.Set(vm, o, k, v, receiver)
		} else if e != nil {
			d, found = e.GetOwnProperty(vm, o, k)
		} else if p := vm.findOwn(o, k); p.cell == 0 {
			if found = vm.isArrayLength(o, k); found {
				d = vm.lengthDescriptor(o)
			} else if k.IsIndex() && !vm.indexedPrototypes {
				break
			}
		} else if o == receiver && p.attributes&(ReadOnly|Accessor) == 0 {
			vm.overwrite(o, k, p, v)
			return true
		} else {
			d, found = p.descriptor(), true
		}
		if !found {
			continue
		}
		if d.Setter != Undefined {
			vm.Call(d.Setter, receiver, v)
			return true
		}
		return d.Writable() && vm.SetOnReceiver(receiver, k, v)
	}
	if start != receiver || vm.claimant(start, k) != nil {
		return vm.SetOnReceiver(receiver, k, v)
	}
	if !vm.canAdd(start, k) {
		return false
	}
	vm.addOwn(start, k, v, 0, computed)
	return true
}

// SetOnReceiver is the end of OrdinarySet, once the property is known to be writable data or missing.
func (vm *VM) SetOnReceiver(receiver Value, k Key, v Value) bool {
	if !receiver.IsObject() {
		return false
	}
	if d, ok := vm.GetOwnProperty(receiver, k); ok {
		return d.Writable() && vm.DefineOwnProperty(receiver, k, Descriptor{Value: v, Has: HasValue})
	}
	return vm.DefineOwnProperty(receiver, k, DataDescriptor(v, 0))
}

// The levels of SetIntegrity.
const (
	Sealed = DontDelete
	Frozen = DontDelete | ReadOnly
)

// SetIntegrity is SetIntegrityLevel.
func (vm *VM) SetIntegrity(o Value, level Attributes) bool {
	if !vm.PreventExtensions(o) {
		return false
	}
	if s := vm.shapeOf(o); vm.exotics[o.Kind()] == nil && o.Kind() != KindArray && s.flags&shapeDictionary == 0 {
		vm.setShape(o, vm.replay(s, s.root(), func(p property) Attributes {
			switch {
			case p.key.isPrivate():
				return p.attributes
			case p.attributes&Accessor != 0:
				return p.attributes | DontDelete
			}
			return p.attributes | level
		}))
		return true
	}
	for _, k := range vm.OwnKeys(o) {
		d := Descriptor{Attributes: level, Has: HasConfigurable}
		if level == Frozen {
			current, ok := vm.GetOwnProperty(o, k)
			if !ok {
				continue
			}
			d.Has |= current.Has & HasWritable
		}
		vm.DefineOrThrow(o, k, d)
	}
	return true
}

// CopyProperties defines on target the own enumerable properties of source, but for those excluded.
func (vm *VM) CopyProperties(target, source Value, excluded []Key) {
	if !source.IsNullish() {
		vm.EachEnumerable(vm.ToObject(source), true, excluded, func(k Key, v Value) { vm.Define(target, k, v, 0) })
	}
}

func (vm *VM) primitivePrototype(v Value) Value {
	_, prototype := wrapperOf(v)
	return vm.intrinsics[prototype]
}

func wrapperOf(v Value) (Kind, Intrinsic) {
	switch {
	case v.IsNumber():
		return KindNumberObject, NumberPrototype
	case v.IsBool():
		return KindBooleanObject, BooleanPrototype
	case v.Kind() == heap.KindSymbol:
		return KindSymbolObject, SymbolPrototype
	case v.Kind() == heap.KindBigInt:
		return KindBigIntObject, BigIntPrototype
	}
	return KindStringObject, StringPrototype
}
