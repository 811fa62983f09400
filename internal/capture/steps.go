package capture

import (
	"context"
	"fmt"
)

// This file drives a remote program through setup(), step() and teardown(). The code that
// it evaluates leaves nothing in the heap, so no retainer path leads through heapscope.

// afterTurn wraps the body of an async function that has turn(), which waits for the
// event loop. It begins with one, as the inspector may interrupt the program anywhere.
func (r *remote) afterTurn(body string) string {
	schedule := "globalThis.setTimeout ?? (run => run())" // A worklet has no timers.
	if r.isNode {
		schedule = "require('timers').setImmediate" // A test may have faked the global one.
	}
	return fmt.Sprintf(`(async schedule => {
		const turn = () => new Promise(resolve => schedule(resolve));
		await turn();
		%s
	})(%s)`, body, schedule)
}

// withSubject is afterTurn with `subject`, the object that may have step().
func (r *remote) withSubject(body string) string {
	return r.afterTurn("const subject = " + r.subject + ";" + body)
}

func (r *remote) hasStep(ctx context.Context) (has bool, err error) {
	err = r.main.Await(ctx, r.withSubject(`return typeof subject?.step === 'function';`), &has)
	return has, err
}

func (r *remote) Call(ctx context.Context, name string) error {
	return r.request(ctx, name+"()", func(ctx context.Context) error {
		return r.main.Await(ctx, r.withSubject(fmt.Sprintf(`if (typeof subject.%s === 'function') await subject.%[1]s();`, name)), nil)
	})
}

func (r *remote) Step(ctx context.Context, count int) error {
	for count > 0 {
		// Steps follow each other inside the program, without a round trip. It reports back
		// often, so that the timeout is in effect one for each step.
		batch := r.withSubject(fmt.Sprintf(`
			const end = Date.now() + 100;
			let done = 0;
			do {
				await subject.step();
				await turn();
			} while (++done < %d && Date.now() < end);
			return done;`, count))
		var done int
		err := r.request(ctx, "step()", func(ctx context.Context) error { return r.main.Await(ctx, batch, &done) })
		if err != nil {
			return err
		}
		count -= max(done, 1)
	}
	return nil
}

func (r *remote) Settle(ctx context.Context) error {
	return r.request(ctx, "collecting garbage", r.collectAndTurn)
}

func (r *remote) collectAndTurn(ctx context.Context) error {
	if r.isNode && r.heap == r.main {
		// Only a launched script has steps on Node, and it has gc(). That is one collection,
		// where the inspector's command makes several.
		return r.main.Await(ctx, fmt.Sprintf(`(gc(), new Promise(resolve => require('timers').setTimeout(resolve, %d)))`, settlePause.Milliseconds()), nil)
	}
	// A page lets go of removed elements when it next renders. A hidden tab never does.
	err := r.main.Await(ctx, `new Promise(resolve => {
		const timer = setTimeout(resolve, 100);
		globalThis.requestAnimationFrame?.(() => resolve(clearTimeout(timer)));
	})`, nil)
	if err != nil {
		return err
	}
	return r.heap.Call(ctx, "HeapProfiler.collectGarbage", nil, nil)
}
