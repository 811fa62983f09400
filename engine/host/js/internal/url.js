'use strict';
// URL and URLSearchParams. Go parses URLs.

const { withCode, checkType } = require('internal/errors');

const PARTS = ['href', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];
const inspectAs = Symbol.for('nodejs.util.inspect.custom');
const wellFormed = (value) => `${value}`.toWellFormed();

// Unlike decodeURIComponent, this keeps a stray % and replaces malformed UTF-8.
function percentDecode(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => binding.decode(new Uint8Array(binding.encode(run.replaceAll('%', ''), 'hex')), 'utf8'));
}

function formEncode(text) {
  return encodeURIComponent(text).replace(/%20|[!'()~]/g, (c) => (c === '%20' ? '+' : `%${c.charCodeAt(0).toString(16).toUpperCase()}`));
}

function parseQuery(query) {
  return query.replace(/^\?/, '').replaceAll('+', ' ').split('&').filter(Boolean).map((field) => {
    const end = field.includes('=') ? field.indexOf('=') : field.length;
    return [percentDecode(field.slice(0, end)), percentDecode(field.slice(end + 1))];
  });
}

function toPair(iterable) {
  const pair = Object(iterable) === iterable ? [...iterable] : [];
  if (pair.length !== 2) throw withCode(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
  return pair.map(wellFormed);
}

// A URL and its searchParams keep each other up to date through these.
let attach;
let setPart;

class URLSearchParams {
  #pairs;
  #url;

  constructor(init = '') {
    if (Object(init) !== init) this.#pairs = parseQuery(wellFormed(init));
    else this.#pairs = Array.from(Symbol.iterator in init ? init : Object.entries(init), toPair);
  }

  static {
    attach = (params, url) => {
      params.#url = url;
      params.#pairs = parseQuery(url.search);
      return params;
    };
  }

  #changed() {
    if (this.#url) setPart(this.#url, 'search', this.toString());
  }

  #matcher(name, value) {
    name = wellFormed(name);
    return (pair) => pair[0] === name && (value === undefined || pair[1] === wellFormed(value));
  }

  get size() { return this.#pairs.length; }

  get(name) { return this.#pairs.find(this.#matcher(name))?.[1] ?? null; }

  getAll(name) { return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]); }

  has(name, value = undefined) { return this.#pairs.some(this.#matcher(name, value)); }

  append(name, value) {
    this.#pairs.push(toPair([name, value]));
    this.#changed();
  }

  delete(name, value = undefined) {
    const matches = this.#matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#changed();
  }

  set(name, value) {
    const matches = this.#matcher(name);
    const first = this.#pairs.findIndex(matches);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, toPair([name, value]));
    this.#changed();
  }

  sort() {
    this.#pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
    this.#changed();
  }

  * entries() {
    for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]];
  }

  * keys() {
    for (const [name] of this) yield name;
  }

  * values() {
    for (const [, value] of this) yield value;
  }

  forEach(callback, thisArg = undefined) {
    checkType(callback, 'callback', 'function');
    for (const [name, value] of this) callback.call(thisArg, value, name, this);
  }

  toString() { return this.#pairs.map((pair) => pair.map(formEncode).join('=')).join('&'); }

  [inspectAs](depth, options, inspect) {
    const pairs = this.#pairs.map((pair) => pair.map((text) => inspect(text)).join(' => '));
    const line = pairs.join(', ');
    if (line.length + 2 > options.breakLength) return `URLSearchParams {\n  ${pairs.join(',\n  ')} }`;
    return `URLSearchParams {${line && ` ${line} `}}`;
  }
}
URLSearchParams.prototype[Symbol.iterator] = URLSearchParams.prototype.entries;

const parse = (input, base) => binding.parseURL(`${input}`, base === undefined ? base : `${base}`);

function mustParse(input, base) {
  const parts = parse(input, base);
  if (parts === undefined) throw Object.assign(withCode(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input: `${input}` });
  return parts;
}

class URL {
  #parts;
  #searchParams;

  constructor(input, base = undefined) { this.#parts = mustParse(input, base); }

  static {
    setPart = (url, name, value) => {
      url.#parts = name === 'href' ? mustParse(value) : binding.parseURL(url.href, undefined, name, value) ?? url.#parts;
    };
    PARTS.forEach((name, i) => Object.defineProperty(URL.prototype, name, {
      get() { return this.#parts[i]; },
      set(value) {
        setPart(this, name, `${value}`);
        if (this.#searchParams) attach(this.#searchParams, this);
      },
      enumerable: true,
      configurable: true,
    }));
  }

  static canParse(input, base = undefined) { return parse(input, base) !== undefined; }

  static parse(input, base = undefined) { return URL.canParse(input, base) ? new URL(input, base) : null; }

  get origin() {
    if (this.protocol === 'blob:' && /^https?:/.test(this.pathname)) return URL.parse(this.pathname)?.origin ?? 'null';
    return /^(https?|wss?|ftp):$/.test(this.protocol) ? `${this.protocol}//${this.host}` : 'null';
  }

  get searchParams() { return this.#searchParams ??= attach(new URLSearchParams(), this); }

  toString() { return this.href; }

  toJSON() { return this.href; }

  [inspectAs](depth, options) {
    return require('internal/inspect').showAs(this, ['href', 'origin', ...PARTS.slice(1, -1), 'searchParams', 'hash'], options);
  }
}

for (const Class of [URL, URLSearchParams]) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

module.exports = { URL, URLSearchParams, percentDecode };
