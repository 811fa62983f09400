package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/heapscope/heapscope/engine/builtins"
	"github.com/heapscope/heapscope/engine/heap"
	js "github.com/heapscope/heapscope/engine/vm"
)

// Run runs source as a classic script, whose top-level names are global, and awaits the
// value of its last statement. Unless result is nil, that is decoded into it as JSON.
// Stacks and snapshots call the script by name.
func (e *Engine) Run(ctx context.Context, name, source string, result any) error {
	return e.do(ctx, func() {
		script := e.vm.CompileScript(js.Source{Name: name, Text: source})
		e.decode(e.host.Await(e.vm.Callback(script, e.vm.Global())), result)
	})
}

// LoadScript runs a file as a classic script.
func (e *Engine) LoadScript(ctx context.Context, path string) error {
	return e.do(ctx, func() { e.host.LoadScript(path) })
}

// Load runs a file as Node runs its main script: as CommonJS or an ES module, JavaScript
// or TypeScript. It returns when the top level has run; Drain runs the rest.
func (e *Engine) Load(ctx context.Context, path string) error {
	return e.do(ctx, func() {
		e.exports.Set(js.Undefined)
		if exports := e.host.Load(path); exports.IsObject() {
			e.exports.Set(e.vm.NewWeakCell(exports, js.Undefined, js.Undefined, js.Undefined))
		}
	})
}

// Exports reports whether the file that was last given to Load exports a function of that
// name, or has it as a method of its default export.
func (e *Engine) Exports(ctx context.Context, name string) (found bool, err error) {
	err = e.do(ctx, func() { _, _, found = e.exported(name) })
	return found, err
}

// Call calls the exported function of that name, or else the global one, and awaits its
// result. The arguments are encoded as JSON and, unless result is nil, the result is
// decoded into it.
func (e *Engine) Call(ctx context.Context, name string, result any, args ...any) error {
	return e.do(ctx, func() {
		vm := e.vm
		f, this, found := e.exported(name)
		if !found {
			f, this = vm.Get(vm.Global(), vm.ToKey(vm.String(name))), js.Undefined
		}
		if !f.IsCallable() {
			panic(js.Abort{Err: fmt.Errorf("the script has no function %q", name)})
		}
		values := make([]js.Value, len(args))
		for i, arg := range args {
			values[i] = e.encode(arg)
		}
		e.decode(e.host.Await(vm.Callback(f, this, values...)), result)
	})
}

func (e *Engine) exported(name string) (f, this js.Value, found bool) {
	vm, key := e.vm, e.vm.ToKey(e.vm.String(name))
	if this = e.exports.Get(); this != js.Undefined {
		this = this.Slot(heap.WeakTarget)
	}
	if this.Is(js.KindNamespace) && !vm.Has(this, key) {
		this = vm.Get(this, vm.Names.Default)
	}
	if this.IsObject() {
		f = vm.Get(this, key)
	}
	return f, this, f.IsCallable()
}

func (e *Engine) encode(arg any) js.Value {
	text, err := json.Marshal(arg)
	if err != nil {
		panic(js.Abort{Err: err})
	}
	return builtins.ParseJSON(e.vm, js.TextOf(string(text)))
}

// decode leaves result as it is for a value that JSON cannot express, such as undefined.
func (e *Engine) decode(v js.Value, result any) {
	if result == nil {
		return
	}
	vm := e.vm
	text := vm.Invoke(vm.Get(vm.Global(), vm.Key("JSON")), vm.Key("stringify"), v)
	if !text.IsString() {
		return
	}
	if err := json.Unmarshal([]byte(vm.GoString(text)), result); err != nil {
		panic(js.Abort{Err: err})
	}
}
