const { log } = console;
const attempt = (body) => { try { log(body()); } catch (error) { log(error.name, error.code); } };

log(new URL('../b c/é?x=1&y=a+b#top', 'https://user:pw@Bücher.example:443/a/b/c'));
for (const input of ['http://0x7f.1:80/./a/%2e%2e/b', 'mailto:a@example.test', 'file:///a/b', 'http://[2001:db8:0:0::1]/', 'nothing', 'http://a b/']) {
  attempt(() => [new URL(input).href, new URL(input).origin]);
}
const url = new URL('http://example.test/?b=2&a=1&b=3');
url.searchParams.sort();
url.searchParams.set('b', 'x y&~');
url.searchParams.append('é', '');
Object.assign(url, { port: 8080, hash: 'h', pathname: 'p q', protocol: 'https', username: 'me' });
log(url.href, JSON.stringify(url), URL.canParse('/a'), url.searchParams.getAll('b'));
url.search = 'z=%zz%41%ff';
log([...url.searchParams], String(new URLSearchParams({ a: 1, b: [2, 3] })), new URLSearchParams([['k', 'v']]).size);

const bytes = new TextEncoder().encode('aé€😀\ud800');
const decoder = new TextDecoder();
log(bytes, Array.from(bytes, (byte) => decoder.decode(Uint8Array.of(byte), { stream: true })));
log([0, 2, 3, 7, 10, 20].map((room) => new TextEncoder().encodeInto('aé€😀', new Uint8Array(room))));
log(decoder.decode(Uint8Array.of(0xef, 0xbb, 0xbf, 65, 0xe2, 0x82, 66, 0xff)), new TextDecoder('utf-16le').decode(Uint8Array.of(65, 0)));
attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xff)));
for (const text of ['aGk=', ' aG k', 'a', '*']) attempt(() => atob(text));
for (const text of ['hi\xff', '€']) attempt(() => btoa(text));

const original = { date: new Date(1), map: new Map([[1, new Set([/a/g])]]), view: new Uint16Array([1, 2]).subarray(1), holes: [1, , 2] };
original.self = original;
log(structuredClone(original), structuredClone(new (class Point { x = 1n; })()), structuredClone(new RangeError('r')) instanceof RangeError);
for (const value of [() => {}, Symbol('s'), new WeakMap()]) attempt(() => structuredClone({ value }));
const moved = new ArrayBuffer(4);
log(structuredClone(moved, { transfer: [moved] }).byteLength, moved.byteLength);

performance.mark('a', { startTime: 1 });
performance.mark('b', { startTime: 4 });
log(performance.measure('m', 'a', 'b').duration, performance.getEntries().map((entry) => entry.name).sort());
performance.clearMarks();
log(performance.getEntriesByType('mark'), performance.now() < performance.now(), /^[\da-f-]{14}4[\da-f-]{21}$/.test(crypto.randomUUID()));
