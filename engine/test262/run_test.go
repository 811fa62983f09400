package test262

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/heapscope/heapscope/engine/builtins"
	"github.com/heapscope/heapscope/engine/heap"
	js "github.com/heapscope/heapscope/engine/vm"
)

const timeLimit = 30 * time.Second

var errTimeout = errors.New("timed out")

// A realm is one run of one test.
type realm struct {
	*testCase
	root    string
	vm      *js.VM
	modules map[string]js.Root
	printed string
	phase   string // how far the run has got, as Negative.Phase names it
}

// run returns why the test fails, or nil.
func (c *testCase) run(root string, stress bool) error {
	for _, prologue := range c.prologues() {
		if err := c.runOnce(root, prologue, stress); err != nil {
			return fmt.Errorf("%s%w", prologue, err)
		}
	}
	return nil
}

func (c *testCase) runOnce(root, prologue string, stress bool) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("panic: %v\n%s", failure, debug.Stack())
		}
	}()
	vm, err := js.New(js.Options{Heap: heap.Options{Limit: 512 << 20, Stress: stress}})
	if err != nil {
		return err
	}
	defer vm.Close()
	if err := builtins.Install(vm, builtins.Options{}); err != nil {
		return err
	}
	defer time.AfterFunc(timeLimit, func() { vm.Interrupt(errTimeout) }).Stop()
	r := &realm{testCase: c, root: root, vm: vm, modules: map[string]js.Root{}}
	return r.judge(vm.Protect(func() {
		r.installHost()
		r.evaluate(prologue)
	}))
}

func (r *realm) judge(err error) error {
	var exception *js.Exception
	switch want := r.Negative; {
	case want.Type != "" && errors.As(err, &exception) && r.vm.Describe(exception.Value) == "#<"+want.Type+">":
		if (want.Phase == "parse") != (r.phase == "parse") {
			return fmt.Errorf("in the %s phase: %w", r.phase, err)
		}
		return nil
	case err != nil:
		return err
	case want.Type != "":
		return fmt.Errorf("no %s was thrown", want.Type)
	case r.has("async") && r.printed != "Test262:AsyncTestComplete":
		return fmt.Errorf("printed %q", r.printed)
	}
	return nil
}

func (r *realm) read(name string) js.Source {
	text, err := os.ReadFile(filepath.Join(r.root, name))
	if err != nil {
		panic(r.vm.TypeError("%v", err))
	}
	return js.Source{Name: name, Text: string(text)}
}

func (r *realm) evaluate(prologue string) {
	vm := r.vm
	harness := append([]string{"assert.js", "sta.js"}, r.Includes...)
	if r.has("async") {
		harness = append(harness, "doneprintHandle.js")
	}
	for _, name := range harness {
		if !r.has("raw") && r.Negative.Phase != "parse" {
			vm.Callback(vm.CompileScript(r.read("harness/"+name)), vm.Global())
		}
	}
	r.phase = "parse"
	if !r.has("module") {
		script := vm.CompileScript(js.Source{Name: "test/" + r.path, Text: prologue + r.source})
		r.phase = "runtime"
		vm.Callback(script, vm.Global())
		vm.RunJobs()
		return
	}
	module := r.module("test/" + r.path)
	r.phase = "runtime"
	promise := vm.Hold(vm.EvaluateModule(module))
	vm.RunJobs()
	if state, reason := js.PromiseResult(promise.Get()); state != js.Fulfilled {
		panic(vm.Throw(reason))
	}
}

func (r *realm) module(name string) js.Value {
	if _, ok := r.modules[name]; !ok {
		r.modules[name] = r.vm.NewRoot("Modules", r.vm.CompileModule(r.read(name)))
	}
	return r.modules[name].Get()
}

// installHost defines print and $262.
func (r *realm) installHost() {
	vm := r.vm
	vm.Hooks.ResolveModule = func(_ *js.VM, referrer, specifier string) js.Value {
		if !strings.HasPrefix(referrer, "test/") {
			referrer = "test/" + r.path
		}
		return r.module(path.Join(path.Dir(referrer), specifier))
	}
	vm.DefineMethod(vm.Global(), vm.Key("print"), 1, func(vm *js.VM, args js.Args) js.Value {
		r.printed += vm.GoString(vm.ToString(args.At(0)))
		return js.Undefined
	})
	host := vm.NewObject()
	vm.Define(vm.Global(), vm.Key("$262"), host, js.DontEnum)
	vm.Define(host, vm.Key("global"), vm.Global(), 0)
	vm.DefineMethod(host, vm.Key("evalScript"), 1, func(vm *js.VM, args js.Args) js.Value {
		return vm.Callback(vm.CompileScript(js.Source{Text: vm.GoString(args.At(0))}), vm.Global())
	})
	vm.DefineMethod(host, vm.Key("detachArrayBuffer"), 1, func(vm *js.VM, args js.Args) js.Value {
		vm.Detach(args.At(0))
		return js.Null
	})
	vm.DefineMethod(host, vm.Key("gc"), 0, func(vm *js.VM, _ js.Args) js.Value {
		vm.Collect()
		return js.Undefined
	})
}
