package builtins

import js "github.com/heapscope/heapscope/engine/vm"

func installPromise(vm *VM) {
	constructor := defineClass(vm, "Promise", 1, js.PromisePrototype, newPromise)
	defineMethods(vm, constructor, []method{
		{"all", 1, combine(keepValue, passOn)},
		{"allSettled", 1, combine(keepOutcome, keepOutcome)},
		{"any", 1, combine(passOn, keepValue)},
		{"race", 1, combine(passOn, passOn)},
		{"reject", 1, func(vm *VM, args Args) Value {
			c := vm.NewCapability(args.This())
			vm.Call(c.Reject, undefined, args.At(0))
			return c.Promise
		}},
		{"resolve", 1, func(vm *VM, args Args) Value { return vm.PromiseResolve(thisObject(vm, args), args.At(0)) }},
		{"try", 1, promiseTry},
		{"withResolvers", 0, promiseWithResolvers},
	})
	defineSpecies(vm, constructor)
	prototype := vm.Intrinsic(js.PromisePrototype)
	defineMethods(vm, prototype, []method{
		{"then", 2, promiseThen},
		{"catch", 1, func(vm *VM, args Args) Value { return vm.Invoke(args.This(), vm.Names.Then, undefined, args.At(0)) }},
		{"finally", 1, promiseFinally},
	})
	vm.DefineTag(prototype, "Promise")
	vm.SetIntrinsic(js.PromiseConstructor, constructor)
	vm.SetIntrinsic(js.PromiseThen, vm.Peek(prototype, vm.Names.Then))
	vm.SetIntrinsic(promiseConstructorAsMade, vm.Fingerprint(constructor))
}

func newPromise(vm *VM, args Args) Value {
	if args.NewTarget() == undefined {
		panic(vm.TypeError("Promise constructor cannot be invoked without 'new'"))
	}
	if !args.At(0).IsCallable() {
		panic(vm.TypeError("Promise resolver %s is not a function", vm.Describe(args.At(0))))
	}
	p := vm.Hold(vm.NewPromiseOf(prototypeFor(vm, args, js.PromisePrototype)))
	resolve, reject := vm.ResolvingFunctions(p.Get())
	heldReject := vm.Hold(reject)
	if exception, threw := vm.Try(func() { vm.Callback(args.At(0), undefined, resolve, reject) }); threw {
		vm.Call(heldReject.Get(), undefined, exception)
	}
	return p.Get()
}

func promiseSpecies(vm *VM, p Value) Value {
	plain := vm.Intrinsic(js.PromiseConstructor)
	if vm.Peek(p, vm.Names.Constructor) == plain && vm.Unchanged(plain, vm.Intrinsic(promiseConstructorAsMade)) {
		return plain
	}
	return vm.SpeciesConstructor(p, plain)
}

func promiseThen(vm *VM, args Args) Value {
	p := thisOf(vm, args, js.KindPromise)
	var result js.Capability
	if species := promiseSpecies(vm, p); species == vm.Intrinsic(js.PromiseConstructor) {
		result.Promise = vm.NewPromise()
	} else {
		result = vm.NewCapability(species)
	}
	vm.Use(p)
	vm.Then(p, args.At(0), args.At(1), result)
	return result.Promise
}

func promiseFinally(vm *VM, args Args) Value {
	p, callback := thisObject(vm, args), args.At(0)
	species := promiseSpecies(vm, p)
	if !callback.IsCallable() {
		return vm.Invoke(p, vm.Names.Then, callback, callback)
	}
	handler := func(resume js.Native) Value {
		return vm.NewFunction("", 1, func(vm *VM, args Args) Value {
			result := vm.Callback(args.Captured(0), undefined)
			return vm.Invoke(vm.PromiseResolve(args.Captured(1), result), vm.Names.Then, vm.NewFunction("", 0, resume, args.At(0)))
		}, callback, species)
	}
	return vm.Invoke(p, vm.Names.Then,
		handler(func(_ *VM, args Args) Value { return args.Captured(0) }),
		handler(func(vm *VM, args Args) Value { panic(vm.Throw(args.Captured(0))) }))
}

func promiseTry(vm *VM, args Args) Value {
	c := vm.NewCapability(thisObject(vm, args))
	promise, resolve, reject := vm.Hold(c.Promise), vm.Hold(c.Resolve), vm.Hold(c.Reject)
	var result Value
	if exception, threw := vm.Try(func() { result = vm.Callback(args.At(0), undefined, args.From(1)...) }); threw {
		vm.Call(reject.Get(), undefined, exception)
	} else {
		vm.Call(resolve.Get(), undefined, result)
	}
	return promise.Get()
}

func promiseWithResolvers(vm *VM, args Args) Value {
	c, o := vm.NewCapability(args.This()), vm.NewObjectSized(3)
	vm.Define(o, vm.Key("promise"), c.Promise, 0)
	vm.Define(o, vm.Key("resolve"), c.Resolve, 0)
	vm.Define(o, vm.Key("reject"), c.Reject, 0)
	return o
}

// A treatment is what a combinator such as Promise.all does when one of its promises settles.
type treatment int

const (
	passOn      treatment = iota // settle the result in the same way
	keepValue                    // note the value or reason
	keepOutcome                  // note an object that has the status too
)

// The slots of the record that the handlers of one call of a combinator share.
const (
	tallyValues    = iota // an array, with holes for the promises that are pending
	tallyRemaining        // how many, and one more until the iteration has ended
	tallySettle           // the function that gets the array
	tallyIsErrors         // whether it gets it in an AggregateError
)

// combine makes a combinator from its treatments of fulfilment and of rejection.
func combine(onFulfilled, onRejected treatment) js.Native {
	return func(vm *VM, args Args) Value {
		constructor := args.This()
		c := vm.NewCapability(constructor)
		values := vm.NewArray()
		tally := vm.NewRecord(values, js.Int(1), c.Resolve, js.False)
		if onRejected == keepValue {
			tally = vm.NewRecord(values, js.Int(1), c.Reject, js.True)
		}
		fulfilled := elementHandler(vm, tally, onFulfilled, c.Resolve, "fulfilled", "value")
		rejected := elementHandler(vm, tally, onRejected, c.Reject, "rejected", "reason")
		if exception, threw := vm.Try(func() {
			resolve := vm.RequireCallable(vm.Get(constructor, vm.Key("resolve")))
			vm.Iterate(args.At(0), func(v Value) bool {
				i := js.ArrayLength(values)
				vm.Resize(values, i+1)
				p := vm.Call(resolve, constructor, v)
				adjustTally(tally, +1)
				vm.Invoke(p, vm.Names.Then, fulfilled(i), rejected(i))
				return true
			})
			if isRace := onFulfilled == onRejected && onRejected == passOn; adjustTally(tally, -1) > 0 || isRace {
				return
			}
			if onRejected == keepValue {
				panic(vm.Throw(aggregate(vm, values)))
			}
			vm.Call(c.Resolve, undefined, values)
		}); threw {
			vm.Call(c.Reject, undefined, exception)
		}
		return c.Promise
	}
}

func adjustTally(tally Value, change int) int {
	remaining := tally.Slot(tallyRemaining).Int() + change
	tally.Init(tallyRemaining, js.Int(remaining))
	return remaining
}

func aggregate(vm *VM, errors Value) Value {
	e := vm.NewError(vm.Intrinsic(AggregateErrorPrototype), constant(vm, "All promises were rejected"))
	vm.Define(e, vm.Key("errors"), errors, js.DontEnum)
	return e
}

// elementHandler returns the maker of the handler for each promise, by its index.
func elementHandler(vm *VM, tally Value, t treatment, settle Value, status, property string) func(int) Value {
	if t == passOn {
		return func(int) Value { return settle }
	}
	template := vm.NewFunction("", 1, func(vm *VM, args Args) Value {
		tally, i, v := args.Captured(0), args.Captured(1).Int(), args.At(0)
		values := tally.Slot(tallyValues)
		if tally.Slot(tallyRemaining) == js.Int(0) || vm.HasOwn(values, vm.IntKey(i)) {
			return undefined
		}
		if t == keepOutcome {
			v = vm.NewObjectSized(2)
			vm.Define(v, vm.Key("status"), constant(vm, status), 0)
			vm.Define(v, vm.Key(property), args.At(0), 0)
		}
		if vm.CreateElement(values, i, v); adjustTally(tally, -1) > 0 {
			return undefined
		}
		if tally.Slot(tallyIsErrors) == js.True {
			values = aggregate(vm, values)
		}
		return vm.Callback(tally.Slot(tallySettle), undefined, values)
	})
	return func(i int) Value { return vm.CloneFunction(template, tally, js.Int(i)) }
}
