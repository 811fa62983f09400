package engine_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/heapscope/heapscope/engine"
)

// oddCalls calls random functions of the standard library on random values, which include earlier results.
const oddCalls = `
	const {apply, construct, ownKeys, getOwnPropertyDescriptor, getPrototypeOf} = Reflect;
	const values = [
		undefined, null, true, 0, -0, 1, -1, 3, 1.5, NaN, 300, 2 ** 31, 2 ** 53, -Infinity, 1n, -(2n ** 70n), Symbol.iterator,
		'', 'a', 'length', '\ud800', 'a string that is ' + 'long enough'.repeat(2), '$1$<', '(?<a>.)|', {}, {length: 3}, [], [3, , 1], [[1, 2], [{}, 4]],
		{value: 1, writable: true}, {get() { return [] }}, {valueOf() { values[28].length = 0; heapscope.gc(); return 1 }},
		v => v, () => { throw 1 }, class { #x }, function* () { yield [1, 2] }, async () => {}, (function (a) { return arguments })(1),
		/(a)|/dg, new Date(0), new Error('e'), new Map([[1, {}]]), new Set('ab'), new WeakMap(), Promise.resolve(), [1, 2].values(),
		new Uint8Array(new ArrayBuffer(8, {maxByteLength: 16})), new BigInt64Array(2), new DataView(new ArrayBuffer(8)),
		new Proxy(function () {}, {}), Object.create(null), Object.freeze([1]), new String('ab'),
	];
	const methodsOf = (o, found = []) => {
		for (const key of ownKeys(o)) {
			const {value, get, set} = getOwnPropertyDescriptor(o, key);
			for (const f of [value, get, set]) if (typeof f === 'function') found.push(f);
		}
		return found;
	};
	const statics = [];
	for (const o of [
		Object, Function, Array, String, Number, BigInt, Symbol, Date, RegExp, Error, Map, Set, WeakMap, WeakRef, Promise, Proxy,
		Reflect, JSON, Math, Iterator, ArrayBuffer, DataView, Float32Array, getPrototypeOf(Int8Array),
	]) methodsOf(o, statics);
	const methods = values.map(v => {
		const found = [];
		for (let p = getPrototypeOf(Object(v)); p && p !== Object.prototype; p = getPrototypeOf(p)) methodsOf(p, found);
		return found;
	});
	function play(seed, rounds) {
		const random = n => (seed = seed * 48271 % 2147483647) % n, pick = list => list[random(list.length)];
		while (rounds--) {
			const i = random(methods.length), f = pick(random(3) && methods[i].length ? methods[i] : statics);
			const args = [pick(values), pick(values), pick(values)];
			args.length = random(4);
			try {
				values[methods.length + random(8)] = random(10) ? apply(f, random(8) ? values[i] : pick(values), args) : construct(f, args);
			} catch {}
		}
	}`

func TestOddCallsBreakNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := newEngine(t, engine.Options{MaxHeap: 16 << 20})
		defer e.Close()
		must(t, e.Run(t.Context(), "calls.js", oddCalls, nil))
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		if err := e.Call(ctx, "play", nil, rapid.IntRange(1, 1<<30).Draw(t, "seed"), 500); errors.Is(err, engine.ErrInternal) {
			t.Fatal(err)
		}
		_, err := e.Snapshot()
		must(t, err)
	})
}
