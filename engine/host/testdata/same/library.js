const assert = require('node:assert');
const path = require('path');
const util = require('util');
const querystring = require('querystring');
const { StringDecoder } = require('string_decoder');
const { log } = console;

for (const encoding of ['utf8', 'utf16le', 'latin1', 'ascii', 'hex', 'base64', 'base64url']) {
  const text = Buffer.from('aé€?>ÿ').toString(encoding);
  log(encoding, JSON.stringify(text), Buffer.from(text, encoding), Buffer.byteLength(text, encoding));
}
const buffer = Buffer.concat([Buffer.alloc(5, 'ab'), Buffer.from([1, 256, 3]), Buffer.alloc(8)]);
log(buffer.writeUInt32BE(0xdeadbeef, 8), buffer.write('é€', 12), buffer, buffer.readInt16LE(8), buffer.indexOf('ba'), buffer.includes(3));
buffer.slice(1, 3).fill(0);
log(JSON.stringify(buffer.subarray(0, 4)), Buffer.isBuffer(buffer.subarray(1)), buffer.equals(Buffer.from(buffer)), Buffer.alloc(60));
log(Buffer.compare(Buffer.from('a'), Buffer.from('b')), Buffer.from('small').buffer.byteLength > 5, Buffer.from('zz12', 'hex'));
const decoder = new StringDecoder();
log([...Buffer.from('€a')].map((byte) => decoder.write(Buffer.from([byte]))), decoder.end(Buffer.from([0xe2])));

for (const name of ['', '.', '/', 'a/', '/a/b.c.d', '../a/./b//../.e', '/../a', 'a/..', '..']) {
  log(JSON.stringify([path.normalize(name), path.dirname(name), path.basename(name, '.d'), path.parse(name), path.format(path.parse(name))]));
}
log(path.join('a', '', '../b/'), path.resolve('/a', 'b', '/c', '../d'), path.relative('/a/b/c', '/a/d'), path.resolve('x') === `${process.cwd()}/x`);
log(querystring.parse('a=1&a=2&b=x+y%21&c'), querystring.stringify({ a: [1, 2], b: 'x y', c: null }));
log(require('url').pathToFileURL('/a b/#c').href, require('url').fileURLToPath('file:///a%20b'));

const cycle = () => { const node = {}; node.next = node; return node; };
for (const [a, b] of [
  [[1], ['1']], [NaN, NaN], [0, -0], [{ a: [new Date(1)] }, { a: [new Date(1)] }], [new Set([{}, 1]), new Set([1, {}])], [cycle(), cycle()],
  [new Map([[{}, 1]]), new Map([[{}, 2]])], [{}, Object.create(null)], [new Error('a'), new Error('b')], [[, 1], [undefined, 1]],
]) {
  log(['equal', 'deepEqual', 'deepStrictEqual', 'notStrictEqual'].map((method) => {
    try { return assert[method](a, b) ?? 'ok'; } catch (error) { return error.code; }
  }).join(), util.isDeepStrictEqual(a, b));
}
for (const check of [
  () => assert.strictEqual(1, 2), () => assert(0, 'mine'), () => assert.throws(() => {}), () => assert.match('a', /b/),
  () => assert.throws(() => null.a, TypeError), () => assert.throws(() => assert.fail(), { message: /Fail/, name: 'AssertionError' }),
]) {
  try { log(check()); } catch (error) { log(error.name, error.operator, error.message); }
}
log(util.types.isPromise({ then() {} }), util.types.isUint8Array(buffer), util.types.isAsyncFunction(async () => {}), util.types.isDate(new Date()));
util.promisify((a, done) => done(null, a + 1))(1).then(log);
util.callbackify(async (a) => a)(2, log);
assert.rejects(Promise.reject(new Error('no')), /no/).then(log);

const { createHash, createHmac } = require('crypto');
log(createHash('md5').update('é').digest('hex'), createHash('SHA-256').update('6162', 'hex').update(new Uint16Array([1])).digest('base64url'));
log(createHmac('sha1', 'key').update('text').digest(), require('module').isBuiltin('zlib'), require('os').endianness());

const channels = require('diagnostics_channel');
channels.subscribe('orders', log);
channels.channel('orders').publish({ id: 1 });
log(channels.unsubscribe('orders', log), channels.hasSubscribers('orders'), channels.tracingChannel('t').traceSync(Math.max, {}, null, 1, 2));

log(buffer.writeIntLE(-70000, 1, 3), buffer.readIntLE(1, 3), buffer.readUIntBE(1, 3), buffer.writeUIntBE(2 ** 40 + 5, 0, 6), buffer);

class Caller {
  constructor() { this.sites = this.find(); }
  find() { return new Error().stack; }
}
Error.prepareStackTrace = (error, sites) => sites.slice(0, 2);
for (const site of new Caller().sites) {
  log(path.basename(site.getFileName()), site.getLineNumber(), site.getTypeName(), site.getFunctionName(), site.isConstructor());
}
