package vm

import (
	"sort"

	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// call carries out a call instruction that the fast loop would not.
func (vm *VM) call(in *instruction) {
	args := vm.gather(in)
	f := args.Callee()
	if !f.IsCallable() || args.construct && !vm.IsConstructor(f) {
		panic(vm.notCallable(args))
	}
	if !in.isMegamorphic() {
		noteTarget(in, f)
	}
	vm.finishCall(in, args)
}

// callNative carries out a plain call of a native function that has no shortcut.
func (vm *VM) callNative(in *instruction) {
	args := Args{fp: vm.fp + uintptr(in.b)*heap.WordSize, count: int32(in.c)}
	*slotAt(args.fp, frameReturn) = Undefined
	vm.sp = args.fp + uintptr(frameArguments+args.count)*heap.WordSize
	result := nativeOf(args.Callee()).call(vm, args)
	*reg(vm.fp, in.a) = result
	vm.pc += callSize
}

// callAccessor calls the function whose frame the fast loop has prepared.
func (vm *VM) callAccessor() {
	args := Args{fp: vm.sp, count: int32(vm.argumentCount)}
	vm.sp += uintptr(frameArguments+args.count) * heap.WordSize
	if result, pushed := vm.dispatch(args); !pushed {
		*slotAt(args.fp, frameCallee) = result
		vm.fp, vm.pc = args.fp, vm.code.afterAccessor
	}
}

// gather completes the window of a call instruction.
func (vm *VM) gather(in *instruction) Args {
	args := Args{vm.fp + uintptr(in.b)*heap.WordSize, int32(in.c), in.op >= compile.New}
	switch in.op {
	case compile.New:
		*slotAt(args.fp, frameNewTarget) = args.Callee()
		fallthrough
	case compile.CallPlain, compile.Construct:
		*slotAt(args.fp, frameThis) = Undefined
	}
	*slotAt(args.fp, frameReturn) = Value(vm.pc + callSize)
	vm.sp = args.fp + uintptr(frameArguments+args.count)*heap.WordSize
	if in.x&compile.Spread != 0 {
		return vm.spread(args, args.At(0))
	}
	return args
}

func (vm *VM) finishCall(in *instruction, args Args) {
	if result, pushed := vm.dispatch(args); !pushed {
		*reg(vm.fp, in.a) = result
		vm.pc += callSize
	}
}

// noteTarget records a call's target by its code, which all closures of a function share.
func noteTarget(in *instruction, f Value) {
	target := Value(f.Kind())
	if f.Kind() <= KindNative {
		target = f.Internal(functionCode)
	}
	if in.k != 0 && in.k != target {
		in.x |= compile.Megamorphic
	}
	in.k = target
}

func (vm *VM) notCallable(args Args) Thrown {
	c, text := frameCode(vm.fp), vm.Describe(args.Callee())
	pc := int32(c.offset(vm.pc))
	i := sort.Search(len(c.Calls), func(i int) bool { return c.Calls[i].PC >= pc })
	if i < len(c.Calls) && c.Calls[i].PC == pc && c.Calls[i].Start < c.Calls[i].End {
		text = c.calleeText(c.Calls[i])
	}
	if args.construct {
		return vm.TypeError("%s is not a constructor", text)
	}
	return vm.TypeError("%s is not a function", text)
}

// resize changes the number of arguments of a call that is on top of the stack.
func (vm *VM) resize(args Args, n int) Args {
	end := args.fp + uintptr(frameArguments+n)*heap.WordSize
	vm.needStack(end)
	vm.sp, args.count = end, int32(n)
	return args
}

// spread replaces the arguments of a call with the elements of an array-like object.
func (vm *VM) spread(args Args, list Value) Args {
	items, ok := vm.Dense(list)
	if !ok && list.Is(KindArguments) && !vm.indexedPrototypes {
		items = list.Slot(slotElements).Items()
		ok = vm.peekOwn(list, vm.Names.Length) == Int(len(items)) && vm.shapeOf(list).flags == 0
	}
	if !ok {
		items = vm.ListOf(list)
	}
	args = vm.resize(args, len(items))
	for i, v := range items {
		if v == Hole {
			v = Undefined
		}
		*slotAt(args.fp, frameArguments+i) = v
	}
	return args
}

// dispatch calls a function that is not bytecode and returns its result, or
// else pushes a frame. Bound functions, call and apply only rearrange the
// window, so they cost no Go frame.
func (vm *VM) dispatch(args Args) (result Value, pushed bool) {
	callee, this := slotAt(args.fp, frameCallee), slotAt(args.fp, frameThis)
	for forwards := 0; ; forwards++ {
		if forwards > stackSlots {
			panic(vm.stackOverflow())
		}
		f := vm.RequireCallable(*callee)
		vm.Use(f)
		switch f.Kind() {
		case KindNative:
			switch n := nativeOf(f); n.shortcut {
			case shortcutCall:
				*callee, *this = *this, args.At(0)
				args = vm.resize(args, copy(args.From(0), args.From(1)))
			case shortcutApply:
				vm.RequireCallable(*this)
				if *callee, *this = *this, args.At(0); args.At(1).IsNullish() {
					args = vm.resize(args, 0)
				} else {
					args = vm.spread(args, args.At(1))
				}
			default:
				return n.call(vm, args), false
			}
		case KindBound:
			args = vm.unbind(args, f)
		case KindCallableProxy:
			if args.construct {
				return vm.exotics[KindCallableProxy].Construct(vm, f, args.NewTarget(), args.From(0)), false
			}
			return vm.exotics[KindCallableProxy].Call(vm, f, *this, args.From(0)), false
		default:
			vm.push(args, f)
			return Undefined, true
		}
	}
}

func (vm *VM) unbind(args Args, f Value) Args {
	bound, given := f.Internal(boundArguments).Items(), args.From(0)
	args = vm.resize(args, len(bound)+len(given))
	copy(args.From(len(bound)), given)
	copy(args.From(0), bound)
	*slotAt(args.fp, frameCallee) = f.Internal(boundTarget)
	if !args.construct {
		*slotAt(args.fp, frameThis) = f.Internal(boundThis)
	} else if args.NewTarget() == f {
		*slotAt(args.fp, frameNewTarget) = f.Internal(boundTarget)
	}
	return args
}

func (vm *VM) push(args Args, f Value) {
	entry := uintptr(f.Internal(functionCode))
	header := headerAt(entry)
	if !args.construct && f.Kind() == KindClass {
		panic(vm.TypeError("Class constructor %s cannot be invoked without 'new'", vm.FunctionName(f)))
	}
	if args.construct && !header.derived {
		*slotAt(args.fp, frameThis) = vm.newInstance(args.NewTarget())
	}
	vm.needStack(args.fp + uintptr(header.frameBytes))
	for r := min(frameArguments+args.Len(), int(header.params)); r < int(header.cleared); r++ {
		*slotAt(args.fp, r) = Undefined
	}
	vm.argumentCount, vm.fp, vm.pc = args.Len(), args.fp, entry
}

// newInstance returns this for a base constructor. Each constructor has a family of its own.
func (vm *VM) newInstance(newTarget Value) Value {
	if newTarget.Kind() > KindClass {
		return vm.NewObjectOf(KindObject, vm.PrototypeFor(newTarget, ObjectPrototype))
	}
	if newTarget.Internal(functionExtra) == Undefined {
		s := vm.newRoot(rootKey{kind: KindObject, inline: generousInline}, vm.PrototypeFor(newTarget, ObjectPrototype))
		s.family.trials = trialInstances
		s.cell.Init(shapeConstructor, newTarget)
		vm.SetInternal(newTarget, functionExtra, s.cell)
	}
	s := vm.shapeIn(newTarget.Internal(functionExtra))
	if f := s.family; f.trials > 0 {
		f.trials--
	} else {
		// Every shape so far still fits, so the first instances need not change.
		if s.cell.Slot(shapeHeader)>>56 == unsettled {
			f.inline = min(f.inline, f.most)
		}
		s.cell.Init(shapeHeader, Value(heap.MakeHeader(s.word, s.words())))
	}
	return vm.allocate(s)
}

// callEval is a direct eval if the callee is the real eval, and else a plain call.
func (vm *VM) callEval(in *instruction, c *code) {
	environment := vm.environment(uint16(in.k >> 32))
	args := vm.gather(in)
	if args.Callee() == vm.intrinsics[EvalFunction] && args.At(0).IsString() {
		*slotAt(args.fp, frameCallee) = vm.eval(args.At(0), c, c.Evals[uint32(in.k)], environment)
	}
	vm.finishCall(in, args)
}

// environment returns the environment in a register, where 0 stands for the callee's.
func (vm *VM) environment(r uint16) Value {
	if r == frameCallee {
		return reg(vm.fp, frameCallee).Internal(functionEnvironment)
	}
	return *reg(vm.fp, r)
}

func (vm *VM) initLanguage() {
	in, n := &vm.intrinsics, &vm.Names
	functions := in[FunctionPrototype]
	nativeOf(vm.DefineMethod(functions, vm.Key("call"), 1, nil)).shortcut = shortcutCall
	nativeOf(vm.DefineMethod(functions, vm.Key("apply"), 2, nil)).shortcut = shortcutApply
	hasInstance := vm.NewFunction("[Symbol.hasInstance]", 1, func(vm *VM, args Args) Value {
		return Bool(vm.OrdinaryHasInstance(args.This(), args.At(0)))
	})
	nativeOf(hasInstance).shortcut = shortcutHasInstance
	vm.Define(functions, n.SymbolHasInstance, hasInstance, Fixed)
	for _, name := range [...]string{"arguments", "caller"} {
		vm.DefineOrThrow(functions, vm.Key(name), AccessorDescriptor(in[ThrowTypeError], in[ThrowTypeError], DontEnum))
	}
	in[EvalFunction] = vm.DefineMethod(vm.Global(), vm.Key("eval"), 1, indirectEval)
	in[globalLexicals] = vm.NewObjectOf(KindObject, Null)
	in[stackAccessor] = vm.newCell(KindAccessor, vm.NewFunction("stack", 0, getStack), vm.NewFunction("stack", 1, setStack))
	in[throwerAccessor] = vm.newCell(KindAccessor, in[ThrowTypeError], in[ThrowTypeError])
	vm.exotics[KindMappedArguments] = mappedArgumentsExotic()
	vm.exotics[KindNamespace] = namespaceExotic()
	vm.initGenerators()
	vm.initAsyncGenerators()
}

// derivedResult checks what a derived constructor returns.
func (vm *VM) derivedResult(result, this Value) Value {
	switch {
	case result.IsObject():
		return result
	case result != Undefined:
		panic(vm.TypeError("Derived constructors may only return object or undefined"))
	case this == Hole:
		panic(vm.deadZoneError("this"))
	}
	return this
}
