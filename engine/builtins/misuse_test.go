package builtins_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/engine/heap"
	js "github.com/heapscope/heapscope/engine/vm"
)

var (
	firstSeed = flag.Int("seed", 0, "of the first random call")
	calls     = flag.Int("calls", 1000, "how many random calls to make")
)

// TestMisuse calls built-ins at random with huge, ill-typed and shifting arguments. Each call must return, throw,
// fill the heap or yield to an interrupt. Some are made in stress mode, which exposes values that Go keeps too long.
func TestMisuse(t *testing.T) {
	planner := newVM(t, heap.Options{})
	defer planner.Close()
	text, err := os.ReadFile("testdata/misuse/plan.js")
	if err == nil {
		err = run(planner, "plan.js", string(text))
	}
	for seed := *firstSeed; seed < *firstSeed+*calls && err == nil; seed++ {
		err = planner.Protect(func() {
			script := planner.GoString(planner.Invoke(planner.Global(), planner.Key("plan"), js.Int(seed)))
			if failure := misuse(t, script, seed%8 == 0); failure != nil {
				t.Errorf("seed %d, %s\n%v", seed, script[strings.LastIndexByte(script, '\n')+1:], failure)
			}
		})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func goAllocations() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func misuse(t *testing.T, script string, stress bool) (err error) {
	const limit = 4 << 20
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("panic: %v\n%s", failure, debug.Stack())
		}
	}()
	vm, patience := newVM(t, heap.Options{Limit: limit, Stress: stress}), 20*time.Millisecond
	defer vm.Close()
	if stress {
		patience *= 10
	}
	defer time.AfterFunc(patience, func() { vm.Interrupt(nil) }).Stop()
	defer time.AfterFunc(20*time.Second, func() { panic("this ignores the interrupt: " + script) }).Stop()
	before := goAllocations()
	err = run(vm, "", script)
	if bytes := goAllocations() - before; bytes > 32*limit {
		return fmt.Errorf("took %d MB of Go's memory", bytes>>20)
	}
	var exception *js.Exception
	if errors.Is(err, js.ErrInterrupted) || errors.Is(err, heap.ErrLimit) || errors.As(err, &exception) {
		return nil
	}
	return err
}
