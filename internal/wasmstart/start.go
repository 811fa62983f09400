// Package wasmstart decides when go-graphviz starts, and gives it a private, intact cache.
//
// go-graphviz compiles its WebAssembly in an init function, which has no option to wait. That
// takes as long as reading a 20 MB snapshot, or half a second without a cache. So for a program
// that asks, this package marks go-graphviz's packages as initialised before the runtime gets to
// them, and Ensure runs their init functions when a picture is first wanted.
//
// Go initialises packages in the order of their import paths, as far as their imports allow. This
// one comes before go-graphviz because it imports nothing that go-graphviz does not, and
// go-graphviz waits for packages that sort after it. The tests of cmd/heapscope check that.
package wasmstart

import (
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

// CheckedRelease is the Go release whose initTask, in runtime/proc.go, is known to be the one below.
// Built with another, go-graphviz starts before main, as it does in any program.
const CheckedRelease = "go1.27"

// asked is given its value by a main package, through the linker, as no code of that package runs
// early enough. While Ensure runs, such a program must start no process and make no temporary file.
//
//go:linkname asked
var asked bool

// initTask is the linker's record of a package's init functions, whose addresses follow it.
type initTask struct{ state, functions uint32 }

const initialised = 2

//go:linkname wasmTask github.com/goccy/go-graphviz/internal/wasm..inittask
var wasmTask initTask

//go:linkname cgraphTask github.com/goccy/go-graphviz/cgraph..inittask
var cgraphTask initTask

//go:linkname gvcTask github.com/goccy/go-graphviz/gvc..inittask
var gvcTask initTask

//go:linkname rootTask github.com/goccy/go-graphviz..inittask
var rootTask initTask

// Ensure starts go-graphviz, once. Unless Postponed is set, the package that imports go-graphviz
// must call it from its init, which puts the environment back.
var Ensure, Postponed = prepare([]*initTask{&wasmTask, &cgraphTask, &gvcTask, &rootTask})

// prepare is given the tasks in the order of their imports.
func prepare(tasks []*initTask) (ensure func(), postponed bool) {
	if !asked || !strings.HasPrefix(runtime.Version(), CheckedRelease) {
		return sync.OnceFunc(redirectCache().finish), false
	}
	for _, task := range tasks {
		task.state = initialised
	}
	return sync.OnceFunc(func() {
		defer redirectCache().finish()
		for _, task := range tasks {
			task.run()
		}
	}), true
}

// run is not checked for pointers that leave their variable, which is what it is for.
//
//go:nocheckptr
func (t *initTask) run() {
	addresses := unsafe.Slice((*uintptr)(unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t))), t.functions)
	for i := range addresses {
		closure := &addresses[i] // a func value points to the address of its code
		(*(*func())(unsafe.Pointer(&closure)))()
	}
}
