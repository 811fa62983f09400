package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/snapshot"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newEngine(t fataler, options engine.Options) *engine.Engine {
	t.Helper()
	e, err := engine.New(options)
	must(t, err)
	return e
}

func TestErrorsSayWhere(t *testing.T) {
	for source, want := range map[string]string{
		"\n  let a = ;": "app.js:2:11: Uncaught SyntaxError: Unexpected token",
		"function f(o) {\n  return o.x\n}\nf()": "app.js:2:12: Uncaught TypeError: Cannot read properties of undefined (reading 'x')\n" +
			"    at f (app.js:2:12)\n    at app.js:4:1",
		"\nthrow 42": "app.js:2:1: Uncaught 42",
		"async function f() {\n await 1; throw new RangeError('late') }\nf()": "app.js:2:17: Uncaught RangeError: late\n    at f (app.js:2:17)",
		"throw {toString() { throw 1 }}":                                      "app.js:1:1: Uncaught #<Object>",
	} {
		e := newEngine(t, engine.Options{})
		err := e.Run(t.Context(), "app.js", source, nil)
		if _, ok := errors.AsType[*engine.Exception](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave\n%v\nand not\n%s", source, err, want)
		}
		e.Close()
	}
}

func TestEndlessRecursionCanBeCaught(t *testing.T) {
	e := newEngine(t, engine.Options{})
	defer e.Close()
	for _, source := range []string{
		`(function f() { f() })()`,
		`new (class A { constructor() { new A() } })()`,
		`({get x() { return this.x }}).x`,
		`({set x(v) { this.x = v }}).x = 1`,
		`(function f() { [1].map(f) })()`,
		`(function f() { f.apply(null, arguments) })(1, 2)`,
		`(function f(...a) { f(...a, ...a, 1) })()`,
		`(function* g() { yield* g() })().next()`,
		`'' + {toString() { return '' + this }}`,
		`var p = new Proxy({}, {get: () => p.x}); p.x`,
		`(function f() { eval('f()') })()`,
		`var f = Function.prototype.apply, list = [f]; list.push(list); f.apply(f, list)`,
		`var o = {}; Object.setPrototypeOf(o, new Proxy(o, {})); o.x`,
	} {
		var name string
		must(t, e.Run(t.Context(), "", "try { "+source+" } catch (e) { e.name + ': ' + e.message }", &name))
		if name != "RangeError: Maximum call stack size exceeded" {
			t.Errorf("%s gave %q", source, name)
		}
	}
}

func TestDeeplyNestedSourceIsRefused(t *testing.T) {
	e := newEngine(t, engine.Options{})
	defer e.Close()
	const depth = 1 << 20
	for _, p := range [][2]string{
		{"(", ")"}, {"[", "]"}, {"{", "}"}, {"x={a:", "}"}, {"f(", ")"}, {"x=>", ""}, {"function f(){", "}"}, {"`${", "}`"},
		{"!", ""}, {"new ", ""}, {"x=", ""}, {"x?x:", ""}, {"if(x)", ""}, {"if(x);else ", ""}, {"x**", ""},
		{"", ".x"}, {"", "()"}, {"class A extends ", "{}"},
	} {
		err := e.Run(t.Context(), "deep.js", strings.Repeat(p[0], depth)+"x"+strings.Repeat(p[1], depth), nil)
		if err == nil || !strings.HasPrefix(err.Error(), "deep.js:1:") || !strings.Contains(err.Error(), "SyntaxError: Maximum nesting depth exceeded") {
			t.Errorf("%s…%s gave %.200v", p[0], p[1], err)
		}
	}
}

func TestFullHeapLeavesASnapshot(t *testing.T) {
	for _, grow := range []string{
		`kept = {kept}`, `kept.push(1)`, `kept.push('x'.repeat(1e5) + kept.length)`, `kept.push(new Uint8Array(1e5))`,
		`kept['key' + i] = i`, `kept.push(2n ** 100000n)`, `kept.push(new Function('return ' + i))`,
		`Promise.resolve().then(() => {})`, `[...{[Symbol.iterator]: () => ({next: () => ({})})}]`,
	} {
		e := newEngine(t, engine.Options{MaxHeap: 4 << 20})
		err := e.Run(t.Context(), "", `var kept = []; for (let i = 0; ; i++) try { `+grow+` } catch {}`, nil)
		if !errors.Is(err, engine.ErrHeapFull) || !errors.Is(e.Turn(t.Context()), engine.ErrHeapFull) {
			t.Errorf("%s gave %v", grow, err)
		}
		_, err = e.Snapshot()
		must(t, err)
		e.Close()
	}
}

func TestEndlessLoopsCanBeInterrupted(t *testing.T) {
	e := newEngine(t, engine.Options{})
	defer e.Close()
	for _, source := range []string{
		`for (;;);`,
		`while (1n);`,
		`do; while ('a' < 'b')`,
		`for (;;) try { throw 1 } catch {} finally { continue }`,
		`(function f(n) { return n && f(n - 1) + f(n - 1) })(100)`,
		`(function f() { try { f() } finally { f() } })()`,
		`for (const x of {[Symbol.iterator]: () => ({next: () => ({})})});`,
		`var p = new Proxy({}, {getPrototypeOf: () => p}); p instanceof Object`,
		`var more = true; (async () => { while (more) await 0 })()`,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if err := e.Run(ctx, "", source, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gave %v", source, err)
		}
		cancel()
		_, err := e.Snapshot()
		must(t, err)
		must(t, e.Run(t.Context(), "", `var more = false`, nil))
	}
}

// Each loop makes garbage that lives long enough to be promoted, many times the limit of it.
func TestSteadyLiveDataRunsInSteadyMemory(t *testing.T) {
	for _, source := range []string{
		`work()`,
		`new Promise(work)`,
		`({get x() { work() }}).x`,
		`new Proxy({}, {has: work}).x in new Proxy({}, {has: work})`,
		`[...(function* () { for (let i = 0; i < 500; i++) yield new Array(10000).length })()]`,
		`for (let i = 0; i < 3e5; i++) ({['key' + i]: i})`,
		`for (let i = 0; i < 2e4; i++) new (class { x = i })()`,
		`for (let i = 0; i < 1e4; i++) eval('() => ' + i)()`,
		`const cache = new WeakMap(); for (let i = 0; i < 1e5; i++) cache.set({}, new Array(50))`,
	} {
		e := newEngine(t, engine.Options{MaxHeap: 4 << 20})
		const work = `function work() {
			const ring = [];
			for (let i = 0; i < 1e5; i++) ring[i % 3000] = new Array(50);
		};`
		if err := e.Run(t.Context(), "", work+source+";0", nil); err != nil {
			t.Errorf("%s: %v", source, err)
		}
		e.Close()
	}
}

// Weak tables and the table of property names are cleared in steps, while the script goes on using them.
func TestLookupsAreRightBetweenSteps(t *testing.T) {
	kinds := map[string]int{}
	e := newEngine(t, engine.Options{OnPause: func(p engine.Pause) { kinds[p.Kind]++ }})
	defer e.Close()
	must(t, e.Run(t.Context(), "", `
		const size = 100_000, keys = [], weak = new WeakMap(), named = {}, name = i => 'key' + i % (3 * size);
		for (let i = 0; i < 8 * size; i++) {
			const old = i - size;
			if (old >= 0 && (weak.get(keys[i % size])[0] !== old || named[name(old)] !== old || name(i) in named)) throw old;
			delete named[name(old)];
			named[name(i)] = i;
			weak.set(keys[i % size] = {}, [i]);
		}`, nil))
	if kinds["clear-step"] == 0 || kinds["mark-step"] == 0 {
		t.Errorf("the pauses were %v", kinds)
	}
}

func TestScriptsTakeTheirOwnSnapshots(t *testing.T) {
	var taken [][]int
	enough := errors.New("enough")
	e := newEngine(t, engine.Options{OnSnapshot: func(g *snapshot.Graph) error {
		if taken = append(taken, tagsIn(g)); len(taken) == 3 {
			return enough
		}
		return nil
	}})
	defer e.Close()
	err := e.Run(t.Context(), "", `const tags = []; for (;;) try { tags.push('tag' + tags.length); heapscope.snapshot() } catch {}`, nil)
	if !errors.Is(err, enough) || len(taken[0]) != 1 || len(taken[2]) != 3 {
		t.Errorf("the snapshots had %v, and the end was %v", taken, err)
	}
}
