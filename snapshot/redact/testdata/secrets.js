// Plants a secret in every place of a heap that can hold one. Each has the letters h, u, s and h in
// a row, or the digits of the number below, and most look like identifiers, as a field's name does.
// hushInComment
'use strict';

const secret = (where) => ['hu', 'sh', where].join('');
const pin = Number(['8675', '309'].join(''));
const kept = [];
const keep = (...values) => kept.push(...values);

class Account {
  #balance = secret('PrivateField');
  owner = secret('Field');
  balance() { return this.#balance; }
}

// Values.
const literal = 'hushLiteral';
keep(() => literal, `hushTemplate${kept.length}`, String.raw`hushTagged`, new Account(), new String(secret('Boxed')));
keep(secret('Long').repeat(500), secret('Rope').repeat(3) + secret('Tail').repeat(3), secret('Parent').repeat(9).slice(3, 40));
keep(secret('Wide') + '\u4e16\u{1f600}"\\\n', JSON.parse(`{"${secret('JsonKey')}":"${secret('J')}"}`), new Error(secret('Message')));
keep({ pin, fraction: pin + 0.5, big: BigInt(pin) }, [pin, {}], [pin + 0.5], new Date(pin), new TextEncoder().encode(secret('Bytes')));

// Keys.
const dictionary = {};
for (let i = 0; i < 2000; i++) dictionary[secret('Many' + String.fromCharCode(97 + (i % 26)) + i)] = {};
const account = new Account();
account[secret('OnInstance')] = account['hushQuotedOnInstance'] = {};
keep(dictionary, account, { [secret('Key')]: {} }, { 'hushQuotedKey': {} }, { [pin]: {} }, Object.assign([], { [pin]: {} }));
keep({ ['#' + secret('LikePrivate')]: {}, [`<symbol ${secret('LikeSymbol')}>`]: {}, ['get ' + secret('LikeGetter')]: {} });
keep(Object.defineProperty({}, secret('Accessor'), { get() {}, set(_) {} }), { get [secret('ComputedGetter')]() { return 1; } });
keep(new Map([[secret('MapKey'), secret('MapValue')], [pin, pin]]), new Set([secret('Member')]));
globalThis[secret('Global')] = {};
for (let i = 0; i < 20000; i++) keep.last = account[secret('OnInstance')]; // into an inline cache

// Symbols and regular expressions.
const symbol = Symbol(secret('Symbol'));
const pattern = new RegExp(secret('Pattern') + `(?<${secret('Group')}>.)`);
for (let i = 0; i < 100; i++) keep.match = pattern.exec(secret('Pattern') + secret('Subject'));
keep({ [symbol]: {}, [Symbol.for(secret('Registered'))]: {} }, pattern, /hushRegExpLiteral/);

// The names of a WeakMap's edges.
const tagged = { [Symbol.toStringTag]: secret('Tag') };
const weakKey = { [secret('WeakKeyField')]: 1 };
keep(weakKey, tagged, new WeakMap([[weakKey, secret('WeakValue')], [tagged, pattern], [pattern, symbol], [account, `) -> value (${secret('Trick')} @1`]]));

// Functions and classes that take their names from data.
const named = { [secret('Method')]() {}, [secret('Arrow')]: () => {}, [secret('Class')]: class {}, 'hushQuotedArrow': () => {} };
named['hushInferred'] = function () {};
named['hushInferredClass'] = function () {};
const Renamed = Object.defineProperty(class {}, 'name', { value: secret('Renamed') });
keep(named, new named[secret('Class')](), new named['hushInferredClass'](), new Renamed(), named[secret('Method')].bind(secret('Bound')));
keep(Object.create({ [Symbol.toStringTag]: secret('InheritedTag') }), { [Symbol.toStringTag]: `system / ${secret('LikeSystem')}` });
for (let i = 0; i < 20000; i++) named['hushInferred'](named['hushQuotedArrow']());

// Scripts that are made while the program runs.
keep((0, eval)(`() => '${secret('Eval')}'\n//# sourceURL=https://${secret('Host')}.test/${secret('Folder')}/made.js?${secret('Query')}#${secret('Part')}`));
keep((0, eval)(`() => 1\n//# sourceURL=${secret('SourceUrl')}\n//# sourceMappingURL=${secret('Map')}`), new Function(`return '${secret('Body')}'`));
const section = (id, ...bytes) => [id, bytes.length, ...bytes];
const text = (name) => [name.length, ...new TextEncoder().encode(name)];
keep(new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0,
  ...section(1, 1, 96, 0, 0), ...section(3, 1, 0), ...section(7, 1, ...text(secret('WasmExport')), 0, 0), ...section(10, 1, 2, 0, 11)]))));

// What the platform keeps.
const target = new EventTarget();
target.addEventListener(secret('Event'), () => {});
keep(target, new URL(`https://user:${secret('Password')}@example.test/`), new Headers({ [secret('Header')]: secret('Token') }));
keep(Promise.resolve(secret('Result')), performance.mark(secret('Mark')), new Blob([secret('Blob')]));
setTimeout(() => {}, 1e6, secret('TimerArgument')).unref?.();

if (typeof document === 'undefined') {
  const vm = require('node:vm');
  process.env[secret('NewVariable')] = process.title = secret('Title');
  process.on(secret('Listener'), () => {});
  keep({ ...process.env }, process.argv, Buffer.from(secret('Buffer')).toString());
  keep(vm.runInNewContext('() => 1', {}, { filename: `/${secret('VmFolder')}/${secret('VmFile')}`, contextName: secret('Context') }));
  keep(new (require('node:async_hooks').AsyncResource)(secret('Resource')), require('node:diagnostics_channel').channel(secret('Channel')));
  import(`data:text/javascript,export default () => '${secret('DataUrl')}.js'//.js`).then((module) => {
    keep(module);
    require('node:v8').writeHeapSnapshot(process.argv[2]);
  });
} else {
  document.title = secret('Title');
  document.body.innerHTML = `<div id=${secret('Id')} class=${secret('ClassName')} data-${secret('Data')}=1 onclick="'${secret('Handler')}'">${secret('Text')}
    <!--${secret('Comment')}--><input name=${secret('Input')} value=${secret('Typed')}><a href="#${secret('Link')}"></a><x-${secret('custom')}></x-${secret('custom')}>
    <style>.${secret('Selector')} { --${secret('Css')}: 1; animation-name: ${secret('Animation')} }</style><svg><g id=${secret('Shape')}></g></svg>
    <iframe name=${secret('Frame')} srcdoc="<script>window.f = () => '${secret('Inner')}'<\/script>"></iframe></div>`;
  const detached = document.createElement(secret('tag'));
  detached.id = secret('DetachedId');
  localStorage.setItem(secret('StorageKey'), secret('Stored'));
  history.replaceState({ token: secret('State') }, '', `/${secret('Path')}?${secret('Search')}#${secret('Hash')}`);
  window.name = secret('WindowName');
  keep(detached, ...document.querySelectorAll('*'), document.querySelector('div').onclick, document.styleSheets[0].cssRules[0], document.querySelector('div').attributes[2]);
  window.step = () => {};
}
globalThis.kept = kept;
