package builtins

import (
	"slices"

	js "github.com/heapscope/heapscope/engine/vm"
)

// A sequence is a family of objects with numbered elements. Its methods are those that arrays and typed
// arrays have in common.
type sequence struct {
	*library
	typed bool
}

func (s sequence) methods() []method {
	return []method{
		{"at", 1, s.at},
		{"entries", 0, s.iterator(js.IterateEntries)},
		{"every", 1, s.test(false)},
		{"find", 1, s.find(forwards, false)},
		{"findIndex", 1, s.find(forwards, true)},
		{"findLast", 1, s.find(backwards, false)},
		{"findLastIndex", 1, s.find(backwards, true)},
		{"forEach", 1, s.forEach},
		{"includes", 1, s.includes},
		{"indexOf", 1, s.indexOf},
		{"join", 1, s.join},
		{"keys", 0, s.iterator(js.IterateKeys)},
		{"lastIndexOf", 1, s.lastIndexOf},
		{"reduce", 1, s.reduce(forwards)},
		{"reduceRight", 1, s.reduce(backwards)},
		{"some", 1, s.test(true)},
		{"toLocaleString", 0, s.toLocaleString},
	}
}

// A direction is the step from one index to the next.
type direction int

const (
	forwards  direction = 1
	backwards direction = -1
)

// index returns the index that comes after count others.
func (d direction) index(count, length int) int {
	if d == backwards {
		return length - 1 - count
	}
	return count
}

// open returns the receiver and its length.
func (s sequence) open(vm *VM, args Args) (Value, int) {
	if s.typed {
		return thisTypedArray(vm, args)
	}
	return thisArrayLike(vm, args)
}

func thisArrayLike(vm *VM, args Args) (Value, int) {
	o := vm.ToObject(args.This())
	return o, vm.LengthOf(o)
}

// element returns o[i], or false if o has no such property.
func element(vm *VM, o Value, i int) (Value, bool) {
	if items, ok := vm.Dense(o); ok && i < len(items) {
		if items[i] == js.Hole {
			return undefined, false
		}
		return items[i], true
	}
	vm.CheckInterrupt() // a length can be 2^53
	if k := vm.IntKey(i); vm.Has(o, k) {
		return vm.Get(o, k), true
	}
	return undefined, false
}

// element is as the function, but a typed array that has shrunk has no holes.
func (s sequence) element(vm *VM, o Value, i int) (Value, bool) {
	if s.typed {
		return vm.GetIndex(o, i), true
	}
	return element(vm, o, i)
}

// A walk calls the first argument for the elements of a sequence. It collects.
type walk struct {
	sequence
	args         Args
	length       int
	object, item js.Held
}

func (s sequence) startWalk(vm *VM, args Args) walk {
	o, length := s.open(vm, args)
	vm.RequireCallable(args.At(0))
	return walk{s, args, length, vm.Hold(o), vm.Hold(undefined)}
}

// visit calls back for element i, unless it is a hole. The element is then in item.
func (w *walk) visit(vm *VM, i int) (result Value, ok bool) {
	v, ok := w.element(vm, w.object.Get(), i)
	if !ok {
		return undefined, false
	}
	return w.call(vm, i, v), true
}

func (w *walk) call(vm *VM, i int, v Value) Value {
	w.item.Set(v)
	return vm.Callback(w.args.At(0), w.args.At(1), v, js.Int(i), w.object.Get())
}

func (s sequence) forEach(vm *VM, args Args) Value {
	w := s.startWalk(vm, args)
	for i := range w.length {
		w.visit(vm, i)
	}
	return undefined
}

// test is some or every, which stop at a result that is true or false.
func (s sequence) test(stopAt bool) js.Native {
	return func(vm *VM, args Args) Value {
		w := s.startWalk(vm, args)
		for i := range w.length {
			if result, ok := w.visit(vm, i); ok && vm.ToBoolean(result) == stopAt {
				return js.Bool(stopAt)
			}
		}
		return js.Bool(!stopAt)
	}
}

func (s sequence) find(d direction, wantIndex bool) js.Native {
	return func(vm *VM, args Args) Value {
		w := s.startWalk(vm, args)
		for count := range w.length {
			if i := d.index(count, w.length); vm.ToBoolean(w.call(vm, i, vm.GetIndex(w.object.Get(), i))) {
				if wantIndex {
					return js.Int(i)
				}
				return w.item.Get()
			}
		}
		if wantIndex {
			return js.Int(-1)
		}
		return undefined
	}
}

func (s sequence) reduce(d direction) js.Native {
	return func(vm *VM, args Args) Value {
		w := s.startWalk(vm, args)
		total, started := args.At(1), args.Len() > 1
		for count := range w.length {
			i := d.index(count, w.length)
			if v, ok := s.element(vm, w.object.Get(), i); ok && started {
				total = vm.Callback(args.At(0), undefined, total, v, js.Int(i), w.object.Get())
			} else if ok {
				total, started = v, true
			}
		}
		if !started {
			panic(vm.TypeError("Reduce of empty array with no initial value"))
		}
		return total
	}
}

func (s sequence) at(vm *VM, args Args) Value {
	o, length := s.open(vm, args)
	if i := itemIndex(vm, args.At(0), length); i >= 0 && i < length {
		return vm.GetIndex(o, i)
	}
	return undefined
}

func (s sequence) iterator(mode int) js.Native {
	return func(vm *VM, args Args) Value {
		if s.typed {
			thisTypedArray(vm, args)
		}
		return vm.NewArrayIterator(vm.ToObject(args.This()), mode)
	}
}

// search returns the first index of wanted among items, by ===, or -1.
func search(vm *VM, items []Value, wanted Value) int {
	switch {
	case wanted.IsInt():
		// Most numbers have this one form, but a double may be whole too.
		return slices.IndexFunc(items, func(v Value) bool { return v == wanted || !v.IsInt() && v.IsNumber() && v.Double() == wanted.Float() })
	case wanted.IsString():
		length := wanted.Len()
		return slices.IndexFunc(items, func(v Value) bool { return v.IsString() && v.Len() == length && vm.StrictEquals(wanted, v) })
	case wanted.IsNumber() || wanted.IsBigInt():
		return slices.IndexFunc(items, func(v Value) bool { return vm.StrictEquals(wanted, v) })
	}
	return slices.Index(items, wanted)
}

func (s sequence) includes(vm *VM, args Args) Value {
	o, length := s.open(vm, args)
	if length == 0 {
		return js.False
	}
	wanted, from := args.At(0), relativeIndex(vm, args.At(1), length, 0)
	if items, ok := dense(vm, o, length); ok && wanted != undefined && vm.StrictEquals(wanted, wanted) {
		return js.Bool(search(vm, items[from:], wanted) >= 0)
	}
	for i := from; i < length; i++ {
		if vm.CheckInterrupt(); vm.SameValueZero(wanted, vm.GetIndex(o, i)) {
			return js.True
		}
	}
	return js.False
}

func (s sequence) indexOf(vm *VM, args Args) Value {
	o, length := s.open(vm, args)
	if length == 0 {
		return js.Int(-1)
	}
	from := relativeIndex(vm, args.At(1), length, 0)
	if items, ok := dense(vm, o, length); ok {
		if i := search(vm, items[from:], args.At(0)); i >= 0 {
			return js.Int(from + i)
		}
		return js.Int(-1)
	}
	return searchFrom(vm, o, args.At(0), from, length, forwards)
}

func (s sequence) lastIndexOf(vm *VM, args Args) Value {
	o, length := s.open(vm, args)
	from := length - 1
	if length > 0 && args.Len() > 1 {
		from = min(from, itemIndex(vm, args.At(1), length))
	}
	return searchFrom(vm, o, args.At(0), from, length, backwards)
}

func searchFrom(vm *VM, o, wanted Value, from, length int, d direction) Value {
	for i := from; i >= 0 && i < length; i += int(d) {
		if v, ok := element(vm, o, i); ok && vm.StrictEquals(wanted, v) {
			return js.Int(i)
		}
	}
	return js.Int(-1)
}

func (s sequence) join(vm *VM, args Args) Value {
	o, length := s.open(vm, args)
	separator := vm.Character(',')
	if args.At(0) != undefined {
		separator = vm.ToString(args.At(0))
	}
	return s.joinWith(vm, o, length, separator, vm.ToString)
}

func (s sequence) toLocaleString(vm *VM, args Args) Value {
	o, length := s.open(vm, args)
	return s.joinWith(vm, o, length, vm.Character(','), func(v Value) Value {
		return vm.ToString(vm.Invoke(v, vm.Key("toLocaleString")))
	})
}

// joinWith gives "" for an array that is inside itself, as browsers and Node do.
func (l *library) joinWith(vm *VM, o Value, length int, separator Value, convert func(Value) Value) Value {
	if search(vm, l.joining, o) >= 0 {
		return vm.EmptyString()
	}
	l.joining = append(l.joining, o)
	defer func() { l.joining = l.joining[:len(l.joining)-1] }()
	b := l.builder()
	for i := range length {
		if i > 0 && separator.Len() > 0 {
			write(vm, b, separator)
		}
		vm.CheckInterrupt()
		if v := vm.GetIndex(o, i); !v.IsNullish() {
			write(vm, b, convert(v))
		}
	}
	return l.finish(vm, b)
}
