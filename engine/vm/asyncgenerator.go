package vm

import "github.com/heapscope/heapscope/engine/compile"

// The slots of a request to an async generator.
const (
	requestNext = iota
	requestHow
	requestValue
	requestPromise
)

func (vm *VM) initAsyncGenerators() {
	fromSync := vm.NewObjectOf(KindObject, vm.intrinsics[AsyncIteratorPrototype])
	vm.intrinsics[asyncFromSyncPrototype] = fromSync
	for how, k := range vm.resumeMethods() {
		vm.DefineMethod(vm.intrinsics[AsyncGeneratorPrototype], k, 1, func(vm *VM, args Args) Value {
			promise := vm.Hold(vm.NewPromise())
			if g := args.This(); g.Is(KindAsyncGenerator) {
				vm.request(g, vm.NewRecord(Undefined, Int(how), args.At(0), promise.Get()))
			} else {
				message := vm.KeyString(k) + " method called on incompatible receiver " + vm.Describe(g)
				vm.RejectPromise(promise.Get(), vm.NewError(vm.intrinsics[TypeErrorPrototype], vm.String(message)))
			}
			return promise.Get()
		})
		vm.DefineMethod(fromSync, k, 1, func(vm *VM, args Args) Value {
			promise := vm.NewPromise()
			if exception, threw := vm.Try(func() { vm.stepFromSync(args, how, promise) }); threw {
				vm.RejectPromise(promise, exception)
			}
			return promise
		})
	}
}

// request queues a request, and serves it if it is the only one. It collects.
func (vm *VM) request(g, r Value) {
	last := g.Internal(coroutineLast)
	if vm.SetInternal(g, coroutineLast, r); last != Undefined {
		vm.Heap.Store(last, requestNext, r)
		return
	}
	vm.SetInternal(g, coroutinePromise, r)
	vm.serveRequests(vm.Hold(g))
}

// serveRequests serves requests until the generator has to wait. It collects.
func (vm *VM) serveRequests(held Held) {
	for {
		g := held.Get()
		r, state := g.Internal(coroutinePromise), g.Internal(coroutineState)
		if r == Undefined || state == stateRunning || state == stateAwaiting || state == stateReturning {
			return
		}
		how, v := r.Slot(requestHow).Int(), r.Slot(requestValue)
		if state != stateDone && (state != stateStart || how == compile.ResumeNext) {
			vm.runAsyncGenerator(held, v, how)
			continue
		}
		switch vm.finishCoroutine(g); how {
		case compile.ResumeNext:
			vm.answerRequest(g, Undefined, false)
		case compile.ResumeThrow:
			vm.answerRequest(g, v, true)
		default:
			setState(g, stateReturning)
			if exception, threw := vm.Try(func() { vm.await(g, v) }); threw {
				setState(g, stateDone)
				vm.answerRequest(g, exception, true)
			}
		}
	}
}

func (vm *VM) runAsyncGenerator(held Held, v Value, how int) {
	exception, threw := vm.Try(func() { v = vm.resume(held.Get(), v, how) })
	if threw {
		v = exception
	}
	g := held.Get()
	if g.Internal(coroutineState) == stateRunning {
		vm.finishCoroutine(g)
	}
	if g.Internal(coroutineState) != stateAwaiting {
		vm.answerRequest(g, v, threw)
	}
}

// continueAsyncGenerator goes on after an await. It collects.
func (vm *VM) continueAsyncGenerator(g, v Value, how int) {
	sp, held := vm.sp, vm.Hold(g)
	if g.Internal(coroutineState) == stateReturning {
		setState(g, stateDone)
		vm.answerRequest(g, v, how == compile.ResumeThrow)
	} else {
		vm.runAsyncGenerator(held, v, how)
	}
	vm.serveRequests(held)
	vm.sp = sp
}

// answerRequest settles the first request. Meanwhile the generator counts as
// running, since resolving may call a getter that makes another request.
func (vm *VM) answerRequest(g, v Value, failed bool) {
	r, state := g.Internal(coroutinePromise), g.Internal(coroutineState)
	if vm.SetInternal(g, coroutinePromise, r.Slot(requestNext)); r == g.Internal(coroutineLast) {
		vm.SetInternal(g, coroutineLast, Undefined)
	}
	setState(g, stateRunning)
	if failed {
		vm.RejectPromise(r.Slot(requestPromise), v)
	} else {
		vm.ResolvePromise(r.Slot(requestPromise), vm.IteratorResult(v, state == stateDone))
	}
	setState(g, state)
}

// GetAsyncIterator starts to iterate over v as for await does.
func (vm *VM) GetAsyncIterator(v Value) Iterator {
	if method := vm.GetMethod(v, vm.Names.SymbolAsyncIterator); method != Undefined {
		return vm.IteratorFrom(v, method)
	}
	return vm.AsyncFromSync(vm.GetIterator(v))
}

// AsyncFromSync is CreateAsyncFromSyncIterator.
func (vm *VM) AsyncFromSync(it Iterator) Iterator {
	o := vm.NewObjectOf(KindAsyncFromSyncIterator, vm.intrinsics[asyncFromSyncPrototype], it.Object, it.Next)
	return Iterator{o, vm.Get(o, vm.Names.Next)}
}

func (vm *VM) stepFromSync(args Args, how int, promise Value) {
	iterator, method := args.This().Internal(0), args.This().Internal(1)
	if how != compile.ResumeNext {
		method = vm.GetMethod(iterator, vm.resumeMethods()[how])
	}
	if method == Undefined && how == compile.ResumeReturn {
		vm.ResolvePromise(promise, vm.IteratorResult(args.At(0), true))
		return
	}
	if method == Undefined && how == compile.ResumeThrow {
		vm.CloseIterator(iterator)
		panic(vm.TypeError("The iterator does not provide a 'throw' method"))
	}
	result := vm.requireResult(vm.Call(method, iterator, args.From(0)[:min(1, args.Len())]...))
	done := vm.ToBoolean(vm.Get(result, vm.Names.Done))
	v, onRejected := vm.Get(result, vm.Names.Value), Undefined
	wrap := func() { v = vm.PromiseResolve(vm.intrinsics[PromiseConstructor], v) }
	if done || how == compile.ResumeReturn {
		wrap()
	} else {
		vm.CloseOnThrow(iterator, wrap)
		onRejected = vm.NewFunction("", 1, func(vm *VM, args Args) Value {
			vm.Try(func() { vm.CloseIterator(args.Captured(0)) })
			panic(vm.Throw(args.At(0)))
		}, iterator)
	}
	vm.react(v, vm.NewFunction("", 1, func(vm *VM, args Args) Value {
		return vm.IteratorResult(args.At(0), done)
	}), onRejected, promise)
}
