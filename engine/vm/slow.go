package vm

import (
	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// runSlow carries out the instruction at vm.pc in full, and moves on.
func (vm *VM) runSlow(in *instruction) {
	fp := vm.fp
	c := frameCode(fp)
	vm.sp = fp + uintptr(c.Registers)*heap.WordSize
	op := in.op
	if op >= compile.OpCount {
		op = compile.Op(c.Code[c.offset(vm.pc)])
	}
	switch {
	case op <= compile.In:
		*reg(fp, in.a) = vm.operate(in, op)
	case op <= compile.JumpNotGreaterEqualK:
		if vm.isTaken(in) {
			vm.pc += uintptr(in.d() * heap.WordSize)
			return
		}
	case op <= compile.SetBinding:
		if !vm.runVariable(in, c) {
			return
		}
	case op <= compile.HasPrivate:
		vm.runProperty(in, op, c)
	case op <= compile.DynamicImport:
		vm.runCreation(in, c)
	default:
		if !vm.runControl(in, c) {
			return
		}
	}
	vm.pc += uintptr(op.Words()) * heap.WordSize
}

func (vm *VM) operate(in *instruction, op compile.Op) Value {
	x, y := *reg(vm.fp, in.b), Undefined
	if op <= compile.Shr || op >= compile.ToKey {
		y = *reg(vm.fp, in.c)
	} else if op <= compile.ShrK {
		y = in.k
	}
	switch op {
	case compile.Add, compile.AddK:
		return vm.add(x, y)
	case compile.Increment:
		return vm.increment(x, in.d())
	case compile.PostIncrement:
		x = vm.ToNumeric(x)
		*reg(vm.fp, in.b) = vm.increment(x, in.d())
		return x
	case compile.Negate:
		return vm.negate(x)
	case compile.Complement:
		return vm.complement(x)
	case compile.ToNumber:
		return Number(vm.ToNumber(x))
	case compile.ToString:
		return vm.ToString(x)
	case compile.ToObject:
		return vm.ToObject(x)
	case compile.ToKey:
		if y.IsNullish() {
			return vm.loadElement(y, x)
		}
		return vm.KeyValue(vm.ToKey(x))
	case compile.InstanceOf:
		return Bool(vm.instanceOf(in, x, y))
	case compile.In:
		if !y.IsObject() {
			panic(vm.TypeError("Cannot use 'in' operator to search for '%s' in %s", vm.Describe(x), vm.Describe(y)))
		}
		return Bool(vm.Has(y, vm.ToKey(x)))
	}
	return vm.arithmetic("+-*/%p&|^<>u+-*&|<>u"[op-compile.Add], x, y)
}

// isTaken decides a conditional jump. Each is followed by its opposite.
func (vm *VM) isTaken(in *instruction) bool {
	opposite := (in.op-compile.JumpTrue)%2 == 1
	op, x, y := in.op-(in.op-compile.JumpTrue)%2, *reg(vm.fp, in.a), *reg(vm.fp, in.b)
	if op.Words() == 2 {
		y = in.k
	}
	var holds bool
	switch op {
	case compile.JumpTrue:
		holds = vm.ToBoolean(x)
	case compile.JumpSame, compile.JumpSameK:
		holds = vm.StrictEquals(x, y)
	case compile.JumpEqual, compile.JumpEqualK:
		holds = vm.LooseEquals(x, y)
	case compile.JumpLess, compile.JumpLessK:
		holds = vm.compare(x, y) < 0
	case compile.JumpLessEqual, compile.JumpLessEqualK:
		holds = vm.compare(x, y) <= 0
	case compile.JumpGreater, compile.JumpGreaterK:
		holds = vm.compare(x, y) > 0
	default:
		holds = vm.compare(x, y) >= 0
	}
	return holds != opposite
}

func (vm *VM) runProperty(in *instruction, op compile.Op, c *code) {
	a, o := reg(vm.fp, in.a), *reg(vm.fp, in.b)
	switch op {
	case compile.GetMethod:
		method := vm.loadField(in, op, c.site(in.d()), o)
		// A getter may have moved the receiver.
		*a, *reg(vm.fp, in.a+1) = method, *reg(vm.fp, in.b)
		return
	case compile.GetField, compile.GetLength:
		*a = vm.loadField(in, op, c.site(in.d()), o)
		return
	case compile.SetField, compile.DefineField:
		vm.storeField(in, c.site(in.d()), o, *a, op == compile.DefineField, c.strictAt(vm.pc))
		return
	}
	switch key := *reg(vm.fp, in.c); op {
	case compile.GetElement:
		*a = vm.loadElement(o, key)
	case compile.SetElement:
		vm.storeElement(o, key, *a, c.strictAt(vm.pc))
	case compile.Define:
		vm.defineMember(o, vm.ToKey(key), *a, in.x)
	case compile.Delete:
		if o = vm.ToObject(o); c.strictAt(vm.pc) {
			vm.DeleteOrThrow(o, vm.ToKey(key))
			*a = True
		} else {
			*a = Bool(vm.Delete(o, vm.ToKey(key)))
		}
	case compile.GetSuper:
		*a = vm.loadShared(vm.ToObject(o), vm.ToKey(key), *reg(vm.fp, in.b+1))
	case compile.SetSuper:
		o = vm.ToObject(o)
		if k := vm.ToKey(key); !vm.SetWithReceiver(o, k, *a, *reg(vm.fp, in.b+1)) && c.strictAt(vm.pc) {
			panic(vm.assignmentError(*reg(vm.fp, in.b+1), k))
		}
	case compile.SuperBase:
		*a = vm.GetPrototypeOf(vm.homeObject(o))
	case compile.SetPrototype:
		if *a == Null || a.IsObject() {
			vm.SetPrototypeOf(o, *a)
		}
	case compile.NewPrivate:
		*a = vm.newPrivateName(in.k)
	case compile.PrivateMethod:
		vm.setPrivateMethod(o, key, *a, in.x)
	case compile.GetPrivate:
		*a = vm.getPrivate(o, key)
	case compile.SetPrivate:
		vm.setPrivate(o, key, *a)
	case compile.DefinePrivate:
		vm.definePrivate(o, key, *a)
	case compile.HasPrivate:
		if !o.IsObject() {
			panic(vm.TypeError("Cannot use 'in' operator to search for '%s' in %s", vm.KeyString(Key(key)), vm.Describe(o)))
		}
		*a = Bool(vm.findPrivate(o, key).cell != 0)
	}
}

func (vm *VM) runCreation(in *instruction, c *code) {
	a, b := reg(vm.fp, in.a), *reg(vm.fp, in.b)
	switch in.op {
	case compile.NewObject:
		*a = vm.newLiteral(in, &c.Literals[in.d()])
	case compile.NewArray:
		*a = vm.NewArray(heap.Span(vm.fp+uintptr(in.b)*heap.WordSize, int(in.c))...)
	case compile.Append:
		vm.Push(b, *a)
	case compile.AppendAll:
		vm.AppendIterable(b, *a)
	case compile.CopyFields:
		var excluded []Key
		if in.c != 0 {
			for _, key := range vm.ListOf(*reg(vm.fp, in.c)) {
				excluded = append(excluded, vm.ToKey(key))
			}
		}
		vm.CopyProperties(*a, b, excluded)
	case compile.NewRegExp:
		*a = vm.Hooks.NewRegExp(vm, b, *reg(vm.fp, in.c))
	case compile.NewBigInt:
		*a = vm.NewBigInt(c.BigInts[in.d()])
	case compile.GetTemplate:
		*a = vm.template(c, in.d())
	case compile.Closure:
		child := c.children[in.d()]
		if *a = vm.newClosure(child, vm.environment(in.b)); !child.isClass() {
			in.k, in.where, in.entry = Value(heap.MakeHeader(a.Shape(), a.Words())), uintptr(child.shared), child.entry
		}
	case compile.NewClass:
		*reg(vm.fp, in.a+1) = vm.makeClass(*a, b)
	case compile.SetName:
		name := vm.Concat(vm.String(compile.AccessorPrefix(in.x)), vm.functionNameOf(vm.ToKey(b)))
		vm.Define(*a, vm.Names.Name, name, ReadOnly|DontEnum)
	case compile.SetHome:
		vm.SetInternal(*a, functionExtra, b)
	case compile.SetFields:
		vm.SetInternal(b, functionFields, *a)
	case compile.Arguments:
		*a = vm.newArguments(in.x == 1)
	case compile.Rest:
		all := heap.Span(vm.fp+frameArguments*heap.WordSize, vm.argumentCount)
		if in.b != 0 {
			all = b.Slot(slotElements).Items()
		}
		*a = vm.NewArray(all[min(in.d(), len(all)):]...)
	case compile.MapArguments:
		*a = vm.mapArguments(*a, b, c.Aliases)
	case compile.SloppyThis:
		*reg(vm.fp, frameThis) = vm.ToObject(*reg(vm.fp, frameThis))
	case compile.GlobalThis:
		*a = vm.Global()
	case compile.ImportMeta:
		*a = vm.importMeta(c.unit)
	case compile.DynamicImport:
		*a = vm.dynamicImport(c.unit, b)
	}
}

// runControl returns false if it has set vm.pc.
func (vm *VM) runControl(in *instruction, c *code) bool {
	a, b := reg(vm.fp, in.a), reg(vm.fp, in.b)
	switch in.op {
	case compile.CallEval:
		vm.callEval(in, c)
		return false
	case compile.DerivedResult:
		*a = vm.derivedResult(*b, *reg(vm.fp, in.c))
	case compile.ThrowError:
		if in.x == compile.TypeError {
			panic(vm.TypeError("%s", vm.GoString(in.k)))
		}
		panic(vm.ReferenceError("%s", vm.GoString(in.k)))
	case compile.CheckObject:
		vm.requireResult(*a)
	case compile.CheckCoercible:
		panic(vm.TypeError("Cannot destructure '%s' as it is %[1]s.", vm.Describe(*a)))
	case compile.CheckThisUnset:
		panic(vm.ReferenceError("Super constructor may only be called once"))
	case compile.GetIterator:
		it := vm.startLoop(*b, in.x)
		*a, *reg(vm.fp, in.a+1) = it.Object, it.Next
	case compile.IteratorClose:
		if o := *b; in.x == 1 {
			vm.Try(func() { vm.CloseIterator(o) })
		} else {
			vm.CloseIterator(o)
		}
	case compile.EnumerateKeys:
		vm.enumerate(*b, heap.Span(vm.fp+uintptr(in.a)*heap.WordSize, loopSlots))
	case compile.IteratorNext, compile.NextKey:
		var more bool
		if in.op == compile.NextKey {
			*a, more = vm.nextKey(heap.Span(vm.fp+uintptr(in.b)*heap.WordSize, loopSlots))
		} else {
			*a, more = vm.nextValue(b, reg(vm.fp, in.b+1))
		}
		if !more {
			vm.pc += uintptr(in.d() * heap.WordSize)
		}
		return more
	case compile.StartAsync:
		*a = vm.newCoroutine(KindAsyncCall, Null)
		a.Init(objectSlots+coroutinePromise, vm.NewPromise())
	default:
		vm.leave(vm.runCoroutine(in, c))
		return false
	}
	return true
}

func (vm *VM) template(c *code, i int) Value {
	if c.shared.Slot(sharedTemplates) == Undefined {
		vm.Heap.Store(c.shared, sharedTemplates, vm.Heap.NewList(heap.KindList, len(c.Templates), Undefined))
	}
	made, t := c.shared.Slot(sharedTemplates), c.Templates[i]
	if made.Item(i) == Undefined {
		cooked, raw := vm.NewArray(), vm.NewArray()
		for j := range t.Raw {
			if vm.Push(raw, vm.internConstant(t.Raw[j])); t.Invalid[j] {
				vm.Push(cooked, Undefined)
			} else {
				vm.Push(cooked, vm.internConstant(t.Cooked[j]))
			}
		}
		vm.Define(cooked, vm.Names.Raw, raw, Fixed)
		vm.SetIntegrity(raw, Frozen)
		vm.SetIntegrity(cooked, Frozen)
		vm.SetItem(made, i, cooked)
	}
	return made.Item(i)
}
