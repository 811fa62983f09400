package builtins_test

import (
	"testing"

	"github.com/heapscope/heapscope/engine/builtins"
	js "github.com/heapscope/heapscope/engine/vm"
)

func newVM(t testing.TB, options js.Options) *js.VM {
	t.Helper()
	vm, err := js.New(options)
	if err == nil {
		err = builtins.Install(vm, builtins.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return vm
}

func TestJSONRoundTrip(t *testing.T) {
	const text = `{"a":[1,-0.5,"é\n\ud800",null],"b":{"c":true}}`
	vm := newVM(t, js.Options{})
	defer vm.Close()
	if err := vm.Protect(func() {
		json := vm.Get(vm.Global(), vm.Key("JSON"))
		if got := vm.GoString(vm.Invoke(json, vm.Key("stringify"), builtins.ParseJSON(vm, js.TextOf(text)))); got != text {
			t.Errorf("got %s", got)
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func BenchmarkInstall(b *testing.B) {
	for b.Loop() {
		newVM(b, js.Options{}).Close()
	}
}
