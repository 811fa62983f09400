package vm

type jobKind int

const (
	jobFulfill  = jobKind(Fulfilled) // reaction, value
	jobReject   = jobKind(Rejected)  // reaction, reason
	jobThenable = jobKind(iota + 1)  // promise, thenable, then
	jobCall                          // function
	jobResume                        // coroutine, value
	jobFinalize                      // weak cell
)

const jobWords = 4

// jobQueue holds each job as its kind and three values.
type jobQueue struct {
	words []Value
	head  int
}

func (q *jobQueue) pending() []Value { return q.words[q.head:] }

func (q *jobQueue) push(kind jobKind, a, b, c Value) {
	if len(q.words) == cap(q.words) && q.head > len(q.words)/2 {
		q.words, q.head = q.words[:copy(q.words, q.pending())], 0
	}
	q.words = append(q.words, Int(int(kind)), a, b, c)
}

// EnqueueJob is queueMicrotask.
func (vm *VM) EnqueueJob(f Value) { vm.jobs.push(jobCall, f, Undefined, Undefined) }

// HasJobs reports whether RunJobs has anything to do.
func (vm *VM) HasJobs() bool { return len(vm.jobs.pending()) > 0 }

// RunJobs runs jobs until there are none. If one throws, so does RunJobs, and
// the rest stay queued. It collects.
func (vm *VM) RunJobs() {
	for q := &vm.jobs; vm.HasJobs(); {
		vm.Safepoint()
		job := [jobWords]Value(q.pending())
		if q.head += jobWords; !vm.HasJobs() {
			q.words, q.head = q.words[:0], 0
		}
		switch kind := jobKind(job[0].Int()); kind {
		case jobFulfill, jobReject:
			vm.runReaction(job[1], job[2], kind == jobReject)
		case jobThenable:
			vm.adopt(job[1], job[2], job[3])
		case jobCall:
			vm.Callback(job[1], Undefined)
		case jobResume:
			vm.resumeAfterAwait(job[1], job[2], false)
		case jobFinalize:
			vm.finalize(job[1])
		}
	}
	vm.keptAlive = vm.keptAlive[:0]
}

func (vm *VM) runReaction(r, v Value, rejected bool) {
	handler, target := r.Slot(reactionOnFulfilled), r.Slot(reactionTarget)
	if rejected {
		handler = r.Slot(reactionOnRejected)
	}
	if handler.IsCallable() {
		sp, held := vm.sp, vm.Hold(target)
		var exception Value
		if exception, rejected = vm.Try(func() { v = vm.Callback(handler, Undefined, v) }); rejected {
			v = exception
		}
		target, vm.sp = held.Get(), sp
	} else if handler != Undefined {
		vm.resumeAfterAwait(handler, v, rejected)
		return
	}
	switch {
	case target == Undefined:
	case target.Kind() == KindRecord && rejected:
		vm.Callback(target.Slot(2), Undefined, v)
	case target.Kind() == KindRecord:
		vm.Callback(target.Slot(1), Undefined, v)
	case rejected:
		vm.RejectPromise(target, v)
	default:
		vm.ResolvePromise(target, v)
	}
}

// adopt makes the promise p follow a thenable.
func (vm *VM) adopt(p, thenable, then Value) {
	if then == vm.intrinsics[PromiseThen] && thenable.Kind() == KindPromise && vm.hasPlainSpecies(thenable) {
		vm.react(thenable, Undefined, Undefined, p)
		return
	}
	resolve, reject := vm.ResolvingFunctions(p)
	if exception, threw := vm.Try(func() { vm.Call(then, thenable, resolve, reject) }); threw {
		vm.Call(reject, Undefined, exception)
	}
}

// hasPlainSpecies reports whether no script could notice that then was not called on p.
func (vm *VM) hasPlainSpecies(p Value) bool {
	constructor := vm.intrinsics[PromiseConstructor]
	species := vm.findOwn(constructor, vm.Names.SymbolSpecies)
	return vm.Peek(p, vm.Names.Constructor) == constructor && species.attributes&Accessor != 0 && species.value().Slot(0).Is(KindNative)
}
