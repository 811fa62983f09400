package vm

import (
	"math/bits"

	"github.com/heapscope/heapscope/engine/compile"
	"github.com/heapscope/heapscope/engine/heap"
)

// The internal slots of a generator or of a call of an async function.
const (
	coroutineFunction  = iota
	coroutineRegisters // a list with the live ones, while it is suspended
	coroutinePC        // the instruction at which it stopped
	coroutineState
	coroutinePromise // of an async function; for an async generator, the first request
	coroutineLast    // an async generator's last request
	coroutineSlots
)

// The states of a coroutine.
const (
	stateRunning Value = iota | heap.IntTag
	stateStart
	stateYielded
	stateDelegating // yielded a result object as it came
	stateAwaiting
	stateReturning // an async generator that waits for the value given to return
	stateDone
)

func setState(co, state Value) { co.Init(objectSlots+coroutineState, state) }

func generatorPrototypeOf(c *code) Intrinsic {
	if c.Async {
		return AsyncGeneratorPrototype
	}
	return GeneratorPrototype
}

func (vm *VM) newCoroutine(k Kind, prototype Value) Value {
	return vm.NewObjectOf(k, prototype, *reg(vm.fp, frameCallee), Undefined, Undefined, stateRunning, Undefined, Undefined)
}

// runCoroutine carries out an instruction that leaves a coroutine's frame, and returns what the frame returns.
func (vm *VM) runCoroutine(in *instruction, c *code) Value {
	v, co := *reg(vm.fp, in.a), *reg(vm.fp, in.b)
	switch in.op {
	case compile.StartGenerator:
		kind := KindGenerator
		if c.Async {
			kind = KindAsyncGenerator
		}
		co = vm.newCoroutine(kind, vm.PrototypeFor(*reg(vm.fp, frameCallee), generatorPrototypeOf(c)))
		vm.suspend(co, c, stateStart)
		return co
	case compile.Yield:
		vm.suspend(co, c, stateYielded+Value(in.x))
		return v
	case compile.Await:
		vm.await(co, v)
		vm.suspend(co, c, stateAwaiting)
	default:
		if vm.finishCoroutine(co); in.x == 1 {
			vm.RejectPromise(co.Internal(coroutinePromise), v)
		} else {
			vm.ResolvePromise(co.Internal(coroutinePromise), v)
		}
	}
	return co.Internal(coroutinePromise)
}

// await resumes a coroutine once v has settled.
func (vm *VM) await(co, v Value) {
	if v.IsObject() {
		vm.react(vm.PromiseResolve(vm.intrinsics[PromiseConstructor], v), co, co, Undefined)
	} else {
		vm.jobs.push(jobResume, co, v, Undefined)
	}
}

// suspend saves the live registers of the innermost frame.
func (vm *VM) suspend(co Value, c *code, state Value) {
	saved := co.Internal(coroutineRegisters)
	if saved == Undefined {
		saved = vm.Heap.NewList(heap.KindList, c.Registers, Undefined)
		vm.SetInternal(co, coroutineRegisters, saved)
	}
	vm.Heap.Log(saved)
	items := saved.Items()
	for i, live := range c.Live(c.offset(vm.pc)) {
		for ; live != 0; live &= live - 1 {
			r := i*64 + bits.TrailingZeros64(live)
			items[r] = *slotAt(vm.fp, r)
		}
	}
	items[at(vm.pc).a] = Undefined
	co.Init(objectSlots+coroutinePC, Value(vm.pc))
	setState(co, state)
}

func (vm *VM) finishCoroutine(co Value) {
	co.Init(objectSlots+coroutineRegisters, Undefined)
	setState(co, stateDone)
}

// resume runs a suspended coroutine until its frame returns, which a yield or an await does too. It collects.
func (vm *VM) resume(co, v Value, how int) Value {
	sp, saved := vm.sp, co.Internal(coroutineRegisters).Items()
	fp := vm.enterFrame(len(saved))
	*slotAt(fp, frameNewTarget) = Undefined
	for r, v := range saved {
		*slotAt(fp, r), saved[r] = v, Undefined
	}
	setState(co, stateRunning)
	vm.Use(co)
	in := at(uintptr(co.Internal(coroutinePC)))
	vm.fp, vm.pc = fp, in.address()+heap.WordSize
	switch *reg(fp, in.a) = v; {
	case in.op == compile.StartGenerator:
		*reg(fp, in.a) = co
	case in.op == compile.Yield:
		*reg(fp, in.a+1) = Int(how)
	case how == compile.ResumeThrow:
		if vm.exception, vm.pc = v, in.address(); !vm.unwind() {
			panic(Thrown{})
		}
	}
	result := vm.run()
	vm.Ascend()
	vm.sp = sp
	return result
}

func (vm *VM) resumeAfterAwait(co, v Value, rejected bool) {
	how := compile.ResumeNext
	if rejected {
		how = compile.ResumeThrow
	}
	if co.Kind() == KindAsyncGenerator {
		vm.continueAsyncGenerator(co, v, how)
	} else {
		vm.resume(co, v, how)
	}
}

// resumeMethods are in the order of compile.ResumeNext and its kin.
func (vm *VM) resumeMethods() [3]Key { return [...]Key{vm.Names.Next, vm.Names.Throw, vm.Names.Return} }

func (vm *VM) initGenerators() {
	for how, k := range vm.resumeMethods() {
		f := vm.DefineMethod(vm.intrinsics[GeneratorPrototype], k, 1, func(vm *VM, args Args) Value {
			if !args.This().Is(KindGenerator) {
				panic(vm.TypeError("%s method called on incompatible receiver %s", vm.KeyString(k), vm.Describe(args.This())))
			}
			v, state := vm.resumeGenerator(args.This(), args.At(0), how)
			if state == stateDelegating {
				return v
			}
			return vm.IteratorResult(v, state == stateDone)
		})
		if how == compile.ResumeNext {
			vm.intrinsics[generatorNext] = f
		}
	}
}

// resumeGenerator returns what a generator yields or returns, and its state then. It collects.
func (vm *VM) resumeGenerator(g, v Value, how int) (result, state Value) {
	switch state = g.Internal(coroutineState); {
	case state == stateRunning:
		panic(vm.TypeError("Generator is already running"))
	case state == stateDone && how == compile.ResumeNext:
		return Undefined, stateDone
	case state == stateDone, state == stateStart && how != compile.ResumeNext:
		if vm.finishCoroutine(g); how == compile.ResumeThrow {
			panic(vm.Throw(v))
		}
		return v, stateDone
	}
	held := vm.Hold(g)
	defer func() {
		if held.Get().Internal(coroutineState) == stateRunning {
			vm.finishCoroutine(held.Get())
		}
		state = held.Get().Internal(coroutineState)
	}()
	return vm.resume(g, v, how), state
}

func (vm *VM) stepGenerator(g Value) (Value, bool) {
	v, state := vm.resumeGenerator(g, Undefined, compile.ResumeNext)
	if state == stateDelegating {
		return vm.unpackResult(v)
	}
	return v, state != stateDone
}
