package capture

import (
	"io"
	"strings"
	"testing"
	"time"
)

const endlessLoop = `let steps = 0;
	exports.step = () => {
		if (++steps < 3) return;
		const local = { mark: ['only', 'on', 'the', 'stack'].join(' ') };
		console.log('looping');
		for (;;) local.turns = (() => steps)();
	};`

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// An interrupt that comes from inside the loop's own output needs no guess at timing.
func TestBuiltinInterruptedInALoop(t *testing.T) {
	tr := newTrial(t)
	tr.opts.Output = writerFunc(func(p []byte) (int, error) {
		tr.interrupt()
		return len(p), nil
	})
	tr.fail(Builtin(Script{Path: tr.write("loop.js", endlessLoop)}, tr.opts), 2, "interrupted")
	tr.checkHolds(2, "only on the stack")
}

func TestBuiltinTimesOutInALoop(t *testing.T) {
	tr := newTrial(t)
	tr.opts.Output = io.Discard
	target := Builtin(Script{Path: tr.write("loop.js", endlessLoop)}, tr.opts).(*builtin)
	tr.opts.Progress = func(text string) {
		if strings.HasPrefix(text, "running up to snapshot 2") {
			target.opts.Timeout = 50 * time.Millisecond
		}
	}
	tr.fail(target, 2, "did not finish step() within 50ms")
}

func TestBuiltinLibraryTakesTheSnapshots(t *testing.T) {
	tr := newTrial(t)
	tr.write("probe.js", "module.exports = () => heapscope.snapshot();")
	tr.succeed(Builtin(Script{Path: tr.write("early.js", "const probe = require('./probe'); probe(); setTimeout(probe, 1e6);")}, tr.opts))

	// Once the schedule has begun, more snapshots would make its intervals uneven.
	tr = newTrial(t)
	tr.write("probe.js", "module.exports = () => heapscope.snapshot();")
	tr.succeed(Builtin(Script{Path: tr.write("late.js", "exports.step = require('./probe');")}, tr.opts))
	tr.checkPrinted("heapscope.snapshot() is ignored")
}

func TestBuiltinModuleThrowsAfterLoading(t *testing.T) {
	tr := newTrial(t)
	tr.opts.Every = time.Minute
	script := tr.write("late.mjs", `for (let i = 0; i < 150; i++) await new Promise(resolve => setTimeout(resolve, 1000));
		throw new Error('no luck');`)
	tr.fail(Builtin(Script{Path: script}, tr.opts), 1, "Error: no luck")
}
