package vm_test

import (
	_ "embed"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/heapscope/heapscope/engine/builtins"
	"github.com/heapscope/heapscope/engine/heap"
	js "github.com/heapscope/heapscope/engine/vm"
)

//go:embed testdata/caches.js
var cachesScript string

func newVM(t interface{ Fatal(...any) }, options js.Options) *js.VM {
	vm, err := js.New(options)
	if err == nil {
		err = builtins.Install(vm, builtins.Options{Now: func() float64 { return 0 }})
	}
	if err != nil {
		t.Fatal(err)
	}
	return vm
}

func randomAccesses(t *rapid.T, options js.Options, seed, rounds int) (lines []string) {
	vm := newVM(t, options)
	defer vm.Close()
	if err := vm.Protect(func() {
		f := vm.Callback(vm.CompileScript(js.Source{Name: "caches.js", Text: cachesScript}), js.Undefined)
		collect := vm.NewFunction("collect", 0, func(vm *js.VM, _ js.Args) js.Value {
			vm.Collect()
			return js.Undefined
		})
		lines = strings.Split(vm.GoString(vm.Callback(f, js.Undefined, js.Int(seed), js.Int(rounds), collect)), "\n")
	}); err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestCachesChangeNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, rounds := rapid.IntRange(1, 1<<30).Draw(t, "seed"), 500
		cached := js.Options{Heap: heap.Options{Stress: seed%64 == 63}}
		if cached.Heap.Stress {
			rounds = 100
		}
		want, got := randomAccesses(t, js.Options{NoCaches: true}, seed, rounds), randomAccesses(t, cached, seed, rounds)
		if len(want) < 2*rounds {
			t.Fatalf("%d rounds gave %d lines", rounds, len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("line %d is %q with caches and %q without", i, got[i], want[i])
			}
		}
	})
}
