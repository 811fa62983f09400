package host

import (
	"crypto/rand"
	"io"
	"os"
	"runtime"

	js "github.com/heapscope/heapscope/engine/vm"
)

// newBinding returns the functions that the library's JavaScript cannot write for itself. They trust their
// callers, and scripts have no way to them.
func (h *Host) newBinding() js.Value {
	functions := [...]struct {
		name string
		call js.Native
	}{
		{"builtin", func(vm *js.VM, args js.Args) js.Value { return h.builtin(text(vm, args, 0)) }},
		{"isBuiltin", func(vm *js.VM, args js.Args) js.Value { return js.Bool(isBuiltin(text(vm, args, 0))) }},
		{"resolve", h.resolveForScript},
		{"compile", h.compileForRequire},

		{"now", func(*js.VM, js.Args) js.Value { return js.Number(h.readClock()) }},
		{"loopTime", func(*js.VM, js.Args) js.Value { return js.Int(int(h.clock.Milliseconds())) }},
		{"startOfTime", func(*js.VM, js.Args) js.Value { return js.Number(startOfTime) }},
		{"nextTick", func(vm *js.VM, args js.Args) js.Value {
			h.ticks = append(h.ticks, vm.NewRoot("Micro tasks", args.At(0)))
			return js.Undefined
		}},

		{"stdout", func(vm *js.VM, args js.Args) js.Value { return h.write(h.options.Stdout, chunk(vm, args)) }},
		{"stderr", func(vm *js.VM, args js.Args) js.Value { return h.write(h.options.Stderr, chunk(vm, args)) }},
		{"exit", func(vm *js.VM, args js.Args) js.Value { panic(js.Abort{Err: Exit{vm.ToInt(args.At(0))}}) }},
		{"describeProcess", h.describeProcess},
		{"heapSize", func(vm *js.VM, _ js.Args) js.Value { return js.Int(vm.Heap.Size()) }},
		{"randomFill", func(vm *js.VM, args js.Args) js.Value {
			_, _ = rand.Read(bytesOf(vm, args.At(0))) // It never fails.
			return args.At(0)
		}},

		{"brand", brand},
		{"internals", internals},
		{"encode", encode},
		{"decode", decode},
		{"digest", digest},
		{"parseURL", parseURL},
	}
	binding := h.vm.NewObjectSized(len(functions))
	for _, f := range functions {
		h.vm.DefineMethod(binding, h.vm.Key(f.name), 0, f.call)
	}
	return binding
}

// text returns argument i as UTF-8.
func text(vm *js.VM, args js.Args, i int) string { return vm.GoString(vm.ToString(args.At(i))) }

// chunk returns the first argument, which is a string or a Uint8Array.
func chunk(vm *js.VM, args js.Args) string {
	if js.IsTypedArray(args.At(0)) {
		return string(bytesOf(vm, args.At(0)))
	}
	return text(vm, args, 0)
}

func stringArray(vm *js.VM, items ...string) js.Value {
	array := vm.NewArray()
	for _, item := range items {
		vm.Push(array, vm.String(item))
	}
	return array
}

// write ends the script if nobody is reading, as when the pipe to head has closed.
func (h *Host) write(w io.Writer, s string) js.Value {
	if w != nil {
		if _, err := io.WriteString(w, s); err != nil {
			panic(js.Abort{Err: err})
		}
	}
	return js.True
}

// describeProcess returns Go's names for the system and the processor, the working directory, and process.argv.
func (h *Host) describeProcess(vm *js.VM, _ js.Args) js.Value {
	directory, _ := os.Getwd()
	return stringArray(vm, append([]string{runtime.GOOS, runtime.GOARCH, directory, "heapscope", h.main}, h.options.Args...)...)
}

// brand names the internal slots of a value, which no prototype or tag can fake. It is "" for a plain object.
func brand(vm *js.VM, args js.Args) js.Value {
	name := ""
	if v := args.At(0); v.IsObject() {
		name = brandOf(v.Kind())
	}
	return vm.KeyValue(vm.Key(name))
}

func brandOf(kind js.Kind) string {
	return [256]string{
		js.KindArguments: "Arguments", js.KindMappedArguments: "Arguments", js.KindArray: "Array", js.KindError: "Error",
		js.KindBooleanObject: "Boolean", js.KindNumberObject: "Number", js.KindStringObject: "String",
		js.KindSymbolObject: "Symbol", js.KindBigIntObject: "BigInt", js.KindDate: "Date", js.KindRegExp: "RegExp",
		js.KindMap: "Map", js.KindSet: "Set", js.KindWeakMap: "WeakMap", js.KindWeakSet: "WeakSet",
		js.KindWeakRef: "WeakRef", js.KindFinalizationRegistry: "FinalizationRegistry", js.KindPromise: "Promise",
		js.KindArrayBuffer: "ArrayBuffer", js.KindDataView: "DataView", js.KindNamespace: "Module",
		js.KindProxy: "Proxy", js.KindCallableProxy: "Proxy", js.KindClass: "Class",
		js.KindGenerator: "Generator", js.KindAsyncGenerator: "Generator",
		js.KindMapIterator: "Map Iterator", js.KindSetIterator: "Set Iterator",
	}[kind]
}

// internals returns what console.log shows of an object and no script can read: a promise's state and
// result, a proxy's target, or a copy of an iterator, and whether that gives entries.
func internals(vm *js.VM, args js.Args) js.Value {
	switch o := args.At(0); {
	case o.Is(js.KindPromise):
		state, result := js.PromiseResult(o)
		if state == js.Pending {
			return vm.NewArray(vm.String("pending"))
		}
		return vm.NewArray(vm.String(map[js.PromiseState]string{js.Fulfilled: "fulfilled", js.Rejected: "rejected"}[state]), result)
	case o.Is(js.KindProxy), o.Is(js.KindCallableProxy):
		if o.Internal(1) == js.Null {
			return js.Null
		}
		return o.Internal(0)
	case o.Is(js.KindMapIterator), o.Is(js.KindSetIterator):
		mode := o.Internal(js.IteratorMode)
		twin := vm.NewObjectOf(o.Kind(), vm.GetPrototypeOf(o), o.Internal(js.IteratorTarget), o.Internal(js.IteratorPosition), mode,
			o.Internal(js.IteratorMode+1)) // The last is the table that it has reached.
		return vm.NewArray(twin, js.Bool(mode == js.Int(js.IterateEntries)))
	}
	return js.Undefined
}
