// Package engine runs JavaScript on a heap of its own, and takes snapshots of that heap
// which say where each object was made and when it was last used.
//
// A script finds the language, a virtual clock, modules and the part of Node's library
// that needs no files, network or processes. Values pass between Go and the script as
// JSON, so Go never holds an object and never appears on a retainer path.
//
// The packages below this one are its stages: compile makes bytecode, vm runs it on the
// cells of heap, builtins is the standard library, and host is the world around it.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/heapscope/heapscope/engine/builtins"
	"github.com/heapscope/heapscope/engine/heap"
	"github.com/heapscope/heapscope/engine/host"
	js "github.com/heapscope/heapscope/engine/vm"
	"github.com/heapscope/heapscope/snapshot"
)

// Options configure an Engine. The zero value is a silent one with the default heap limit.
type Options struct {
	// Stdout and Stderr receive what the script prints. Nil discards it.
	Stdout, Stderr io.Writer
	// Args follow the script's path in process.argv.
	Args []string
	// MaxHeap is the most bytes that live objects may take. 0 means DefaultMaxHeap.
	MaxHeap int
	// OnPause, if set, is told of each pause of the collector.
	OnPause func(Pause)
	// OnSnapshot receives the snapshots that the script takes with heapscope.snapshot().
	// An error ends the script. If it is nil, that function does nothing.
	OnSnapshot func(*snapshot.Graph) error
	// OnStop, if set, receives a snapshot of a script that a full heap or a done context stops in
	// its own code. Unlike a later one, it has what only local variables hold.
	OnStop func(*snapshot.Graph)
	// LoadPatience, if above 0, is the virtual time after which Load leaves a module that is
	// still awaiting at its top level to the event loop. It then exports nothing.
	LoadPatience time.Duration
	// Stress collects and verifies the heap after every allocation, to test the engine.
	Stress bool
}

// DefaultMaxHeap is the heap limit when Options gives none.
const DefaultMaxHeap = heap.DefaultLimit

type (
	// Pause describes one piece of the collector's work.
	Pause = heap.Pause
	// Exception is the error for a syntax error, or for an exception that nothing caught.
	Exception = js.Exception
	// Exit is the error for a script that calls process.exit, or ends with an exitCode.
	Exit = host.Exit
)

var (
	// ErrHeapFull ends a script whose live objects exceed MaxHeap. Only Snapshot works after it.
	ErrHeapFull = heap.ErrLimit
	// ErrInternal ends a script that has met a defect of the engine. Nothing works after it.
	ErrInternal = errors.New("the built-in engine has a bug; please report it")
	// ErrNeverSettles ends the wait for a promise that nothing is left to settle.
	ErrNeverSettles = host.ErrNeverSettles
)

// Engine is one realm with its heap and event loop. It is not safe for concurrent use.
//
// A method that takes a context stops the script as soon as that is done, even in an
// endless loop, and returns its cause. The engine can be used again afterwards.
type Engine struct {
	vm   *js.VM
	host *host.Host
	// exports is what Load found. A weak cell holds it, so that snapshots show its real retainers.
	exports js.Root
	broken  error // why it can run nothing more
}

// New returns an engine. Close frees its heap, which Go's collector does not know of.
func New(options Options) (*Engine, error) {
	vm, err := js.New(js.Options{Heap: heap.Options{Limit: options.MaxHeap, Stress: options.Stress, Observe: options.OnPause}})
	if err != nil {
		return nil, err
	}
	e := &Engine{vm: vm, exports: vm.NewRoot("Global handles", js.Undefined)}
	err = builtins.Install(vm, builtins.Options{Now: func() float64 { return e.host.Now() }})
	if err == nil {
		err = vm.Protect(func() {
			e.host = host.New(vm, host.Options{Stdout: options.Stdout, Stderr: options.Stderr, Args: options.Args, LoadPatience: options.LoadPatience})
			e.defineHeapscope(options.OnSnapshot)
		})
	}
	if err != nil {
		vm.Close()
		return nil, err
	}
	if options.OnStop != nil {
		vm.Hooks.Stopping = func() {
			if g, err := vm.Snapshot(); err == nil {
				options.OnStop(g)
			}
		}
	}
	return e, nil
}

// Close frees the engine's memory. It must not be used afterwards.
func (e *Engine) Close() { e.vm.Close() }

// defineHeapscope gives scripts heapscope.snapshot() and heapscope.gc().
func (e *Engine) defineHeapscope(receive func(*snapshot.Graph) error) {
	vm, o := e.vm, e.vm.NewObject()
	vm.Define(vm.Global(), vm.Key("heapscope"), o, js.DontEnum)
	vm.DefineMethod(o, vm.Key("gc"), 0, func(*js.VM, js.Args) js.Value {
		vm.Collect()
		return js.Undefined
	})
	vm.DefineMethod(o, vm.Key("snapshot"), 0, func(*js.VM, js.Args) js.Value {
		if receive == nil {
			return js.Undefined
		}
		g, err := vm.Snapshot()
		if err == nil {
			err = receive(g)
		}
		if err != nil {
			panic(js.Abort{Err: err})
		}
		return js.Undefined
	})
}

// do runs f, which may throw, until ctx is done.
func (e *Engine) do(ctx context.Context, f func()) error {
	if e.broken != nil {
		return e.broken
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		e.vm.Interrupt(context.Cause(ctx))
		close(interrupted)
	})
	err := e.protect(f)
	if !stop() {
		// An interrupt that came too late for f must not end the next script.
		<-interrupted
		_ = e.vm.Protect(e.vm.CheckInterrupt)
	}
	if errors.Is(err, ErrHeapFull) || errors.Is(err, ErrInternal) {
		e.broken = err
	}
	return err
}

// protect keeps a defect of the engine from ending the program around it.
func (e *Engine) protect(f func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrInternal, r, debug.Stack())
		}
	}()
	return e.vm.Protect(f)
}

// Turn runs the event loop once: jobs, the timers that are due, and the immediates.
func (e *Engine) Turn(ctx context.Context) error { return e.do(ctx, e.host.Turn) }

// Advance runs the event loop for a span of virtual time, without sleeping.
func (e *Engine) Advance(ctx context.Context, span time.Duration) error {
	return e.do(ctx, func() { e.host.Advance(span) })
}

// Drain runs the event loop until Node would exit, and then the exit listeners.
func (e *Engine) Drain(ctx context.Context) error { return e.do(ctx, e.host.Drain) }

// Alive reports whether a job, or a timer that would keep Node running, is waiting.
func (e *Engine) Alive() (alive bool) {
	return e.do(context.Background(), func() { alive = e.host.Alive() }) == nil && alive
}

// Collect frees all that is unreachable. Finalizers run in the next Turn.
func (e *Engine) Collect() error { return e.do(context.Background(), e.vm.Collect) }

// HeapSize returns the bytes in use, which include garbage that is not yet collected.
func (e *Engine) HeapSize() int { return e.vm.Heap.Size() }

// Snapshot returns the graph of all that is reachable, which snapshot.Write saves. It
// starts a new interval for the record of when each object was last used.
func (e *Engine) Snapshot() (g *snapshot.Graph, err error) {
	if errors.Is(e.broken, ErrInternal) {
		return nil, e.broken
	}
	if failure := e.protect(func() { g, err = e.vm.Snapshot() }); failure != nil {
		err = failure
	}
	if err != nil {
		return nil, fmt.Errorf("cannot take a snapshot: %w", err)
	}
	return g, nil
}
