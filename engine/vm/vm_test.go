package vm

import (
	"strconv"
	"testing"

	"github.com/heapscope/heapscope/engine/heap"
)

func TestPropertiesSurviveCollection(t *testing.T) {
	vm, err := New(Options{Heap: heap.Options{Stress: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer vm.Close()
	const n = 300
	err = vm.Protect(func() {
		o := vm.Hold(vm.NewObject())
		for i := range n {
			vm.Set(o.Get(), vm.ToKey(vm.String("key"+strconv.Itoa(i))), vm.NewArray(Int(i)))
			vm.Set(o.Get(), vm.IntKey(i*i), vm.String("value "+strconv.Itoa(i)))
			vm.Safepoint()
		}
		for i := range n {
			if got := vm.GetIndex(vm.Get(o.Get(), vm.ToKey(vm.String("key"+strconv.Itoa(i)))), 0); got != Int(i) {
				t.Errorf("key%d is %s", i, vm.Describe(got))
			}
			if got := vm.GoString(vm.GetIndex(o.Get(), i*i)); got != "value "+strconv.Itoa(i) {
				t.Errorf("element %d is %s", i*i, got)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
