// Package host is what a script finds around the language: an event loop on a virtual clock, modules, and
// the part of Node's library that needs no files, network or processes.
//
// The library is JavaScript, embedded from js/ and compiled when it is first used. Timers, listeners and
// cached modules are therefore ordinary objects in the heap. They are laid out as Node's are, so a program
// that leaks through them does so along the same path. Go keeps the clock, finds and compiles files, and
// lends the library a few functions; see binding.go.
//
// Methods throw as package vm does, by panicking, so call them under Protect. All but Now collect.
package host

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	js "github.com/heapscope/heapscope/engine/vm"
)

//go:embed js
var library embed.FS

// Options connect a script to the world.
type Options struct {
	// Stdout and Stderr receive what it prints. Nil discards it.
	Stdout, Stderr io.Writer
	// Args follow the script's path in process.argv.
	Args []string
	// LoadPatience, if above 0, bounds the virtual time for which Load awaits a module's top level.
	LoadPatience time.Duration
}

// Exit is the error that ends a script which calls process.exit, or which finishes with an exitCode.
type Exit struct{ Code int }

func (e Exit) Error() string { return fmt.Sprintf("the script exited with status %d", e.Code) }

// Host serves one VM.
type Host struct {
	vm      *js.VM
	options Options
	binding js.Root
	// builtins has the module object of each file of the library that has been loaded.
	builtins map[string]js.Root

	loop
	modules
}

// New gives a VM, which must have its built-ins, the globals of Node and the means to import.
func New(vm *js.VM, options Options) *Host {
	h := &Host{vm: vm, options: options, builtins: map[string]js.Root{}, modules: newModules()}
	h.binding = vm.NewRoot(libraryRoots, h.newBinding())
	vm.Hooks.Rejection = h.noteRejection
	vm.Hooks.ResolveModule = func(_ *js.VM, referrer, specifier string) js.Value { return h.importModule(referrer, specifier) }
	vm.Hooks.ImportMeta = func(_ *js.VM, name string, meta js.Value) {
		vm.Call(h.export("internal/meta", "fill"), js.Undefined, meta, vm.String(name), js.Bool(name == h.main))
	}
	vm.Hooks.PrepareStack = func(prepare, err, frames js.Value) js.Value {
		return vm.Call(h.export("internal/call_site", "prepareStack"), js.Undefined, prepare, err, frames)
	}
	vm.Hooks.AbsentGlobals = map[string]string{}
	for name := range strings.FieldsSeq(absentGlobals) {
		vm.Hooks.AbsentGlobals[name] = " on the built-in engine. " + useNode
	}

	vm.Define(vm.Global(), vm.Key("global"), vm.Global(), 0)
	vm.DefineMethod(vm.Global(), vm.Key("queueMicrotask"), 1, func(vm *js.VM, args js.Args) js.Value {
		vm.EnqueueJob(vm.RequireCallable(args.At(0)))
		return js.Undefined
	})
	for _, group := range [...]struct{ module, names string }{
		{"console", "console"},
		{"process", "process"},
		{"timers", "setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate"},
		{"buffer", "Buffer atob btoa"},
		{"perf_hooks", "performance Performance PerformanceEntry PerformanceMark PerformanceMeasure"},
		{"crypto", "crypto"},
		{"internal/event_target", "Event CustomEvent EventTarget"},
		{"internal/abort_controller", "AbortController AbortSignal"},
		{"internal/dom_exception", "DOMException"},
		{"internal/url", "URL URLSearchParams"},
		{"internal/encoding", "TextEncoder TextDecoder"},
		{"internal/structured_clone", "structuredClone"},
	} {
		for name := range strings.FieldsSeq(group.names) {
			h.defineLazily(name, group.module)
		}
	}
	return h
}

// absentGlobals are those of Node's globals that a script does not find here.
const absentGlobals = `Intl Temporal Atomics SharedArrayBuffer WebAssembly fetch Request Response Headers FormData Blob File
	WebSocket navigator MessageChannel MessagePort MessageEvent BroadcastChannel PerformanceObserver
	ReadableStream WritableStream TransformStream TextEncoderStream TextDecoderStream CompressionStream DecompressionStream`

// libraryRoots is the kind of root under which snapshots show the library. It is one that analyzers
// take for the runtime's own, or loading one more module would look like a leaked handle.
const libraryRoots = "Builtins"

// defineLazily makes a global that loads its module when it is first read, and is ordinary from then on.
func (h *Host) defineLazily(name, module string) {
	key := h.vm.Key(name)
	settle := func(v js.Value) js.Value {
		h.vm.DefineOwnProperty(h.vm.Global(), key, js.DataDescriptor(v, js.DontEnum))
		return v
	}
	get := func(*js.VM, js.Args) js.Value {
		if name == module {
			return settle(h.builtin(module))
		}
		return settle(h.export(module, name))
	}
	h.vm.DefineAccessor(h.vm.Global(), key, get, func(_ *js.VM, args js.Args) js.Value { return settle(args.At(0)) })
}

// isBuiltin reports whether a script may load the library's module of that name.
func isBuiltin(name string) bool {
	_, err := fs.Stat(library, "js/"+name+".js")
	return err == nil && !strings.HasPrefix(name, "internal/")
}

// builtin returns the exports of a module of the library. It does not collect.
func (h *Host) builtin(name string) js.Value {
	vm, exports := h.vm, h.vm.Key("exports")
	if module, ok := h.builtins[name]; ok {
		return vm.Get(module.Get(), exports)
	}
	text, err := library.ReadFile("js/" + name + ".js")
	if err != nil {
		panic(vm.TypeError("%v", err))
	}
	module, binding := vm.NewObject(), h.binding.Get()
	vm.Define(module, exports, vm.NewObject(), 0)
	h.builtins[name] = vm.NewRoot(libraryRoots, module)
	// A first use may come when the stack is nearly full. The next one must start afresh.
	if exception, threw := vm.Try(func() {
		source := js.Source{Name: "node:" + name, Text: string(text), Internal: true}
		body := vm.CompileFunction(source, "exports", "require", "module", "binding")
		vm.Call(body, js.Undefined, vm.Get(module, exports), vm.Get(binding, vm.Key("builtin")), module, binding)
	}); threw {
		h.builtins[name].Release()
		delete(h.builtins, name)
		panic(vm.Throw(exception))
	}
	return vm.Get(module, exports)
}

// export returns one export of a module of the library. It does not collect.
func (h *Host) export(module, name string) js.Value {
	return h.vm.Get(h.builtin(module), h.vm.Key(name))
}

// loaded reports whether anything has needed a module of the library.
func (h *Host) loaded(module string) bool {
	_, ok := h.builtins[module]
	return ok
}

// errorWithCode throws an Error with the code by which Node's programs tell it from others.
func (h *Host) errorWithCode(code, format string, args ...any) js.Thrown {
	vm := h.vm
	e := vm.NewError(vm.Intrinsic(js.ErrorPrototype), vm.String(fmt.Sprintf(format, args...)))
	vm.Define(e, vm.Key("code"), vm.String(code), 0)
	return vm.Throw(e)
}
