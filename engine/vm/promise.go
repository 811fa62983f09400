package vm

// The internal slots of a promise.
const (
	promiseState  = iota
	promiseResult // while it is pending, the latest reaction
	promiseHandled
	promiseSlots
)

// The slots of a reaction. For an await, the handlers are the waiting coroutine.
const (
	reactionNext = iota
	reactionOnFulfilled
	reactionOnRejected
	reactionTarget // undefined, a promise, or a record of a Capability
)

// PromiseState says whether a promise has settled.
type PromiseState int

// The states of a promise.
const (
	Pending PromiseState = iota
	Fulfilled
	Rejected
)

// Capability is a promise with the means to settle it. Resolve and Reject are
// undefined for a plain promise that was made without them.
type Capability struct{ Promise, Resolve, Reject Value }

// NewPromise returns a pending promise.
func (vm *VM) NewPromise() Value { return vm.allocate(vm.common.promise) }

// NewPromiseOf is NewPromise with another prototype.
func (vm *VM) NewPromiseOf(prototype Value) Value {
	return vm.NewObjectOf(KindPromise, prototype, Undefined, Undefined, Undefined)
}

// PromiseResult returns the state of a promise and, unless it is pending, its value or reason.
func PromiseResult(p Value) (PromiseState, Value) {
	if state := PromiseState(p.Internal(promiseState).Int()); state != Pending {
		return state, p.Internal(promiseResult)
	}
	return Pending, Undefined
}

// PromiseIsHandled reports whether anything has ever waited for a promise.
func PromiseIsHandled(p Value) bool { return p.Internal(promiseHandled) == True }

func (vm *VM) initPromises() {
	resolving := func(settle func(vm *VM, p, v Value)) Value {
		return vm.NewFunction("", 1, func(vm *VM, args Args) Value {
			if shared := args.Captured(0); shared.Slot(1) == False {
				shared.Init(1, True)
				settle(vm, shared.Slot(0), args.At(0))
			}
			return Undefined
		})
	}
	vm.intrinsics[resolveTemplate] = resolving((*VM).ResolvePromise)
	vm.intrinsics[rejectTemplate] = resolving((*VM).RejectPromise)
}

// ResolvingFunctions is CreateResolvingFunctions.
func (vm *VM) ResolvingFunctions(p Value) (resolve, reject Value) {
	shared := vm.NewRecord(p, False)
	return vm.CloneFunction(vm.intrinsics[resolveTemplate], shared), vm.CloneFunction(vm.intrinsics[rejectTemplate], shared)
}

// ResolvePromise resolves a promise that has not been resolved or rejected.
func (vm *VM) ResolvePromise(p, v Value) {
	if !v.IsObject() {
		vm.settle(p, Fulfilled, v)
		return
	}
	var then Value
	if exception, threw := vm.Try(func() {
		if v == p {
			panic(vm.TypeError("Chaining cycle detected for promise #<Promise>"))
		}
		then = vm.Get(v, vm.Names.Then)
	}); threw {
		vm.RejectPromise(p, exception)
	} else if then.IsCallable() {
		vm.jobs.push(jobThenable, p, v, then)
	} else {
		vm.settle(p, Fulfilled, v)
	}
}

// RejectPromise rejects a promise that has not been resolved or rejected.
func (vm *VM) RejectPromise(p, reason Value) {
	vm.settle(p, Rejected, reason)
	if !PromiseIsHandled(p) && vm.Hooks.Rejection != nil {
		vm.Hooks.Rejection(vm, p, false)
	}
}

func (vm *VM) settle(p Value, state PromiseState, v Value) {
	first := Undefined
	for r := p.Internal(promiseResult); r != Undefined; {
		next := r.Slot(reactionNext)
		vm.Heap.Store(r, reactionNext, first)
		first, r = r, next
	}
	p.Init(objectSlots+promiseState, Int(int(state)))
	vm.SetInternal(p, promiseResult, v)
	for r := first; r != Undefined; {
		vm.jobs.push(jobKind(state), r, v, Undefined)
		next := r.Slot(reactionNext)
		r.Init(reactionNext, Undefined)
		r = next
	}
}

// Then is PerformPromiseThen. The result may be the zero Capability.
func (vm *VM) Then(p, onFulfilled, onRejected Value, result Capability) {
	if !onFulfilled.IsCallable() {
		onFulfilled = Undefined
	}
	if !onRejected.IsCallable() {
		onRejected = Undefined
	}
	target := result.Promise
	if result.Resolve != Undefined {
		target = vm.NewRecord(result.Promise, result.Resolve, result.Reject)
	}
	vm.react(p, onFulfilled, onRejected, target)
}

func (vm *VM) react(p, onFulfilled, onRejected, target Value) {
	r := vm.newCell(KindReaction, Undefined, onFulfilled, onRejected, target)
	state, v := PromiseResult(p)
	if state == Pending {
		r.Init(reactionNext, p.Internal(promiseResult))
		vm.SetInternal(p, promiseResult, r)
	} else {
		vm.jobs.push(jobKind(state), r, v, Undefined)
	}
	wasHandled := PromiseIsHandled(p)
	p.Init(objectSlots+promiseHandled, True)
	if state == Rejected && !wasHandled && vm.Hooks.Rejection != nil {
		vm.Hooks.Rejection(vm, p, true)
	}
}

// NewCapability is NewPromiseCapability.
func (vm *VM) NewCapability(constructor Value) Capability {
	if constructor == vm.intrinsics[PromiseConstructor] {
		c := Capability{Promise: vm.NewPromise()}
		c.Resolve, c.Reject = vm.ResolvingFunctions(c.Promise)
		return c
	}
	functions := vm.NewRecord(Undefined, Undefined)
	p := vm.Construct(constructor, constructor, vm.NewFunction("", 2, func(vm *VM, args Args) Value {
		functions := args.Captured(0)
		if functions.Slot(0) != Undefined || functions.Slot(1) != Undefined {
			panic(vm.TypeError("Promise executor has already been invoked with non-undefined arguments"))
		}
		vm.Heap.Store(functions, 0, args.At(0))
		vm.Heap.Store(functions, 1, args.At(1))
		return Undefined
	}, functions))
	if !functions.Slot(0).IsCallable() || !functions.Slot(1).IsCallable() {
		panic(vm.TypeError("Promise resolve or reject function is not callable"))
	}
	return Capability{p, functions.Slot(0), functions.Slot(1)}
}

// PromiseResolve returns v as a promise of the constructor.
func (vm *VM) PromiseResolve(constructor, v Value) Value {
	if v.Is(KindPromise) && vm.Get(v, vm.Names.Constructor) == constructor {
		return v
	}
	if constructor == vm.intrinsics[PromiseConstructor] {
		p := vm.NewPromise()
		vm.ResolvePromise(p, v)
		return p
	}
	c := vm.NewCapability(constructor)
	vm.Call(c.Resolve, Undefined, v)
	return c.Promise
}

// SpeciesConstructor returns the constructor for objects derived from o.
func (vm *VM) SpeciesConstructor(o, fallback Value) Value {
	c := vm.Get(o, vm.Names.Constructor)
	if c == Undefined {
		return fallback
	}
	if !c.IsObject() {
		panic(vm.TypeError("The .constructor property is not an object"))
	}
	if c = vm.Get(c, vm.Names.SymbolSpecies); c.IsNullish() {
		return fallback
	}
	if !vm.IsConstructor(c) {
		panic(vm.TypeError("object.constructor[Symbol.species] is not a constructor"))
	}
	return c
}
