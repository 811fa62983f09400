package builtins_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/heapscope/heapscope/engine/builtins"
	"github.com/heapscope/heapscope/engine/heap"
	js "github.com/heapscope/heapscope/engine/vm"
)

func newVM(t testing.TB, options heap.Options) *js.VM {
	t.Helper()
	vm, err := js.New(js.Options{Heap: options})
	if err == nil {
		err = builtins.Install(vm, builtins.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return vm
}

// run evaluates a script and its jobs. A promise that is still rejected without a handler is an error.
func run(vm *js.VM, name, text string) error {
	rejections := vm.NewRoot("Test", builtins.NewSet(vm))
	vm.Hooks.Rejection = func(vm *js.VM, promise js.Value, handled bool) {
		if table := vm.TableOf(rejections.Get(), 0); !table.Delete(promise) && !handled {
			table.Set(promise, js.Undefined)
		}
	}
	return vm.Protect(func() {
		vm.Callback(vm.CompileScript(js.Source{Name: name, Text: text}), vm.Global())
		vm.RunJobs()
		if promise, _, ok := (&js.Cursor{Cell: vm.TableOf(rejections.Get(), 0).Cell()}).Next(); ok {
			_, reason := js.PromiseResult(promise)
			panic(vm.Throw(reason))
		}
	})
}

func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.js")
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		for _, stress := range []bool{false, true} {
			vm := newVM(t, heap.Options{Stress: stress})
			for _, path := range []string{"testdata/assert/same.js", path} {
				text, err := os.ReadFile(path)
				if err == nil {
					err = run(vm, path, string(text))
				}
				if err != nil {
					t.Errorf("with stress %v: %v", stress, err)
				}
			}
			vm.Close()
		}
	}
}

// Each of these would make tens of megabytes of garbage stay if the built-in pinned it.
func TestCallbacksRunInSteadyMemory(t *testing.T) {
	for _, script := range []string{
		`items.forEach(waste)`, `items.map(waste)`, `items.reduce(waste)`, `items.sort(waste)`, `Array.from(items, waste)`,
		`new Set(items).forEach(waste)`, `items.values().forEach(waste)`, `items.join().replace(/\d+/g, waste)`,
		`new Int32Array(items).map(waste)`,
	} {
		vm := newVM(t, heap.Options{Limit: 8 << 20})
		const setUp = `const items = Array.from({length: 10000}, (_, i) => i), waste = () => new Array(1000).length;`
		if err := run(vm, "", setUp+script); err != nil {
			t.Errorf("%s: %v", script, err)
		}
		vm.Close()
	}
}

func TestEndlessBuiltinsCanBeInterrupted(t *testing.T) {
	for _, script := range []string{
		`[].indexOf.call(huge, 1)`, `[].includes.call(huge, 1)`, `[].join.call(huge, '')`, `[].reverse.call(huge)`,
		`[].findIndex.call(huge, Boolean)`, `String.raw({raw: new Proxy(huge, {get: (o, k) => o[k] ?? ''})})`,
		`/(a+)+$/.test('a'.repeat(50) + '!')`,
	} {
		vm := newVM(t, heap.Options{})
		timer := time.AfterFunc(10*time.Millisecond, func() { vm.Interrupt(nil) })
		if err := run(vm, "", `const huge = {length: 2 ** 53 - 1};`+script); !errors.Is(err, js.ErrInterrupted) {
			t.Errorf("%s: %v", script, err)
		}
		timer.Stop()
		vm.Close()
	}
}

func TestDeepNestingThrows(t *testing.T) {
	for _, script := range []string{
		`JSON.parse('['.repeat(1e6))`, `JSON.stringify(nest([], a => [a]))`, `nest([], a => [a]).flat(Infinity)`,
		`String(nest([], a => [a]))`, `nest({}, o => new Proxy(o, {})).x`, `nest([].values(), i => i.map(String)).next()`,
	} {
		vm := newVM(t, heap.Options{})
		const setUp = `function nest(v, wrap) { for (let i = 0; i < 1e5; i++) v = wrap(v); return v }`
		var exception *js.Exception
		if err := run(vm, "", setUp+script); !errors.As(err, &exception) || vm.Describe(exception.Value) != "#<RangeError>" {
			t.Errorf("%s: %v", script, err)
		}
		vm.Close()
	}
}

func FuzzParseJSON(f *testing.F) {
	f.Add(`{"a":[1,-0.5e3,"é\n\ud83d\ude00",null],"b":{"c":true}}`)
	vm := newVM(f, heap.Options{})
	defer vm.Close()
	f.Fuzz(func(t *testing.T, text string) {
		var written string
		err := vm.Protect(func() {
			vm.Safepoint()
			parsed := builtins.ParseJSON(vm, js.TextOf(text))
			written = vm.GoString(vm.Invoke(vm.Get(vm.Global(), vm.Key("JSON")), vm.Key("stringify"), parsed))
		})
		if (err == nil) != json.Valid([]byte(text)) || err == nil && !json.Valid([]byte(written)) {
			t.Errorf("%q gave %q, %v", text, written, err)
		}
	})
}

func BenchmarkInstall(b *testing.B) {
	for b.Loop() {
		newVM(b, heap.Options{}).Close()
	}
}
