'use strict';
// util.inspect, which gives the same text as Node's. It has no colours.

const custom = Symbol.for('nodejs.util.inspect.custom');
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const isIndex = (key) => typeof key === 'string' && String(key >>> 0) === key;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const isTypedArray = (value) => ArrayBuffer.isView(value) && binding.brand(value) !== 'DataView';

function inspect(value, options, depth) {
  if (typeof options !== 'object') options = { showHidden: options === true, ...(depth !== undefined && { depth }) };
  return new Inspection({ ...inspect.defaultOptions, ...options }).value(value, 0);
}

inspect.custom = custom;
inspect.defaultOptions = {
  showHidden: false, depth: 2, colors: false, customInspect: true, maxArrayLength: 100, maxStringLength: 10000,
  breakLength: 80, compact: 3, sorted: false, getters: false,
};

const ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\' };

function escape(text, mark) {
  return text.replace(/[\0-\x1f\x7f-\x9f\\']|[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]/g, (c) => {
    if (c === "'") return mark === c ? "\\'" : c;
    const code = c.charCodeAt(0).toString(16);
    return c.length === 2 ? c : ESCAPES[c] ?? (code.length > 2 ? `\\u${code}` : `\\x${code.toUpperCase().padStart(2, '0')}`);
  });
}

function quote(text) {
  const mark = ["'", '"', '`'].find((c) => !text.includes(c) && (c !== '`' || !text.includes('${'))) ?? "'";
  return mark + escape(text, mark) + mark;
}

// The columns that a text takes in a terminal.
function widthOf(text) {
  let width = 0;
  for (const c of text) {
    const code = c.codePointAt(0);
    if (code < 0x300) width++;
    else if (/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/.test(c) || code >= 0x1f300) width += 2;
    else if (!/[\u0300-\u036f\u200b-\u200f\ufe00-\ufe0f]/.test(c)) width++;
  }
  return width;
}

// Returns null if the object has no prototype.
function constructorName(value) {
  for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const constructor = Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
    if (typeof constructor === 'function' && constructor.name !== '' && Object.prototype.isPrototypeOf.call(constructor.prototype ?? {}, value)) {
      return String(constructor.name);
    }
  }
  const prototype = Object.getPrototypeOf(value);
  return prototype === null ? null : `Object <${inspect(prototype, { depth: -1, customInspect: false })}>`;
}

function describeFunction(value, name) {
  if (binding.brand(value) === 'Class') {
    const parent = Object.getPrototypeOf(value)?.name;
    return `[class ${Object.hasOwn(value, 'name') && value.name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  const type = /^(Async)?(Generator)?Function$/.test(name) ? name : 'Function';
  return `[${type}${name === null ? ' (null prototype)' : ''}${value.name ? `: ${value.name}` : ' (anonymous)'}]`;
}

class Inspection {
  constructor(options) {
    this.options = options;
    this.depth = options.depth ?? Infinity;
    this.maxItems = Math.max(options.maxArrayLength ?? Infinity, 0);
    this.indent = 0;
    this.open = []; // the objects that are being shown
    this.circular = new Map();
    this.deepest = 0; // the level of the object that was opened last
  }

  value(value, level) {
    if (Object(value) !== value) return this.primitive(value);
    const receiver = value;
    let proxies = 0;
    for (; binding.brand(value) === 'Proxy'; proxies++) value = binding.internals(value);
    const inProxies = (text) => 'Proxy('.repeat(proxies) + text + ')'.repeat(proxies);
    if (value === null) {
      proxies--;
      return inProxies('<Revoked Proxy>');
    }
    const method = this.options.customInspect && value[custom];
    if (typeof method === 'function' && method !== inspect && value.constructor?.prototype !== value) {
      const depth = this.depth - level;
      const shown = method.call(receiver, depth, { ...this.options, depth, stylize: (text) => text }, inspect);
      if (typeof shown === 'string') return this.indented(shown);
      if (shown !== receiver) return this.value(shown, level);
    }
    if (!this.open.includes(value)) return inProxies(this.object(value, level));
    if (!this.circular.has(value)) this.circular.set(value, this.circular.size + 1);
    return `[Circular *${this.circular.get(value)}]`;
  }

  indented(text) { return text.replaceAll('\n', `\n${' '.repeat(this.indent)}`); }

  // Shows a part of an object that is at the given level.
  inner(value, level) {
    this.indent += 2;
    const text = this.value(value, level + 1);
    this.indent -= 2;
    return text;
  }

  primitive(value) {
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value !== 'string') return Object.is(value, -0) ? '-0' : String(value);
    const excess = value.length - (this.options.maxStringLength ?? Infinity);
    if (excess > 0) value = value.slice(0, -excess);
    const lines = value.length > Math.max(16, this.options.breakLength - this.indent - 4) ? value.match(/[^\n]*\n|[^\n]+/g) : [value];
    return lines.map(quote).join(` +\n${' '.repeat(this.indent + 2)}`) + (excess > 0 ? `... ${plural(excess, 'more character')}` : '');
  }

  keysOf(value, skipIndexes) {
    return Reflect.ownKeys(value).filter((key) => !(skipIndexes && isIndex(key)) && (this.options.showHidden || isEnumerable(value, key)));
  }

  object(value, level) {
    const name = constructorName(value);
    let tag = value[Symbol.toStringTag];
    if (typeof tag !== 'string' || tag === name || isEnumerable(value, Symbol.toStringTag)) tag = '';
    const title = (fallback, size = '') => {
      const start = name === null ? `[${fallback}${size}: null prototype]` : name + size;
      return tag === '' || name === null && tag === fallback ? start : `${start} [${tag}]`;
    };
    const form = this.formOf(value, name, tag, title, level);
    const { base = '', open = '{', close = '}', items, isList = false } = form;
    const keys = form.keys ?? this.keysOf(value, isList);
    if (keys.length === 0 && (items === undefined || form.empty)) return base || open + close;
    if (level > this.depth) return name === null ? title(form.type ?? 'Object') : `[${title()}]`;

    this.open.push(value);
    this.deepest = level;
    const parts = items?.() ?? [];
    const properties = keys.map((key) => `${this.key(value, key)}: ${this.property(value, key, level)}`);
    if (this.options.sorted) properties.sort(this.options.sorted === true ? undefined : this.options.sorted);
    parts.push(...properties);
    this.open.pop();
    const reference = this.circular.has(value) ? `<ref *${this.circular.get(value)}>` : '';
    return this.layOut(parts, [reference, base].filter(Boolean).join(' '), open, close, level, isList ? value : undefined);
  }

  // Says how an object starts and ends, and how to list what it holds besides properties.
  formOf(value, name, tag, title, level) {
    const type = binding.brand(value);
    const inner = (item) => this.inner(item, level);
    const holding = (open, items, empty = false) => ({ type, open: `${open} {`, items, empty });
    if (typeof value === 'function') return { type: 'Function', base: describeFunction(value, name) };
    if (type === 'Array' || isTypedArray(value)) {
      const start = name === 'Array' && tag === '' ? '' : `${title(type, `(${value.length})`)} `;
      return { type, open: `${start}[`, close: ']', isList: true, empty: value.length === 0, items: () => this.elements(value, level) };
    }
    switch (type) {
      case 'Arguments':
        return { type, open: '[Arguments] {' };
      case 'Set':
        return holding(title(type, `(${value.size})`), () => this.some([...value], inner), value.size === 0);
      case 'Map':
        return holding(title(type, `(${value.size})`), () => this.some([...value], (pair) => pair.map(inner).join(' => ')), value.size === 0);
      case 'Map Iterator':
      case 'Set Iterator': {
        const [twin, givesEntries] = binding.internals(value);
        return holding(`[${givesEntries ? type.replace('Iterator', 'Entries') : type}]`, () => this.some([...twin], inner));
      }
      case 'WeakMap':
      case 'WeakSet':
        return holding(title(type), () => ['<items unknown>']);
      case 'WeakRef':
        return holding(title(type), () => [inner(value.deref())]);
      case 'Promise': {
        const [state, result] = binding.internals(value);
        return holding(title(type), () => [state === 'pending' ? '<pending>' : (state === 'rejected' ? '<rejected> ' : '') + inner(result)]);
      }
      case 'ArrayBuffer':
        return holding(title(type), () => [
          value.detached ? '(detached)' : `[Uint8Contents]: <${hexBytes(new Uint8Array(value), this.maxItems)}>`,
          `[byteLength]: ${value.byteLength}`,
        ]);
      case 'DataView':
        return holding(title(type), () => ['byteLength', 'byteOffset', 'buffer'].map((key) => `[${key}]: ${inner(value[key])}`));
      case 'Module':
        return holding('[Module: null prototype]', () => []);
      case 'RegExp':
        return { type, base: (name === type ? '' : `${title(type)} `) + RegExp.prototype.toString.call(value) };
      case 'Date': {
        const time = Date.prototype.getTime.call(value);
        return { type, base: (name === type ? '' : `${title(type)} `) + (Number.isNaN(time) ? 'Invalid Date' : new Date(time).toISOString()) };
      }
      case 'Boolean': case 'Number': case 'String': case 'Symbol': case 'BigInt': {
        const primitive = this.primitive(globalThis[type].prototype.valueOf.call(value));
        return { type, base: `[${type}${name === type ? '' : ` (${name})`}: ${primitive}]`, keys: this.keysOf(value, type === 'String') };
      }
      default:
        if (type === 'Error' || value instanceof Error) return this.error(value, name);
        return { open: name === 'Object' && tag === '' ? '{' : `${title('Object')} {` };
    }
  }

  error(error, className) {
    let stack = typeof error.stack === 'string' && error.stack !== '' ? error.stack : Error.prototype.toString.call(error);
    const keys = this.keysOf(error).filter((key) => !(['name', 'message', 'stack'].includes(key) && stack.includes(error[key])));
    for (const key of ['cause', 'errors']) {
      if (Object.hasOwn(error, key) && !keys.includes(key)) keys.push(key);
    }
    // A subclass that sets no name is still shown by its own.
    const name = String(error.name ?? className);
    if (className !== null && name.endsWith('Error') && stack.startsWith(name) && name !== className) {
      stack = (className.includes(name) ? className : `${className} [${name}]`) + stack.slice(name.length);
    }
    return { type: 'Error', keys, base: this.indented(stack.includes('\n    at ') ? stack : `[${stack}]`) };
  }

  some(items, show) {
    const parts = items.slice(0, this.maxItems).map(show);
    if (items.length > parts.length) parts.push(`... ${plural(items.length - parts.length, 'more item')}`);
    return parts;
  }

  elements(list, level) {
    const parts = [];
    let indexes;
    let i = 0;
    while (i < list.length && parts.length < this.maxItems) {
      if (Object.hasOwn(list, i)) {
        parts.push(this.property(list, i++, level));
      } else {
        indexes ??= Object.keys(list).filter(isIndex);
        const next = Number(indexes.find((index) => index > i) ?? list.length);
        parts.push(`<${plural(next - i, 'empty item')}>`);
        i = next;
      }
    }
    if (i < list.length) parts.push(`... ${plural(list.length - i, 'more item')}`);
    return parts;
  }

  key(object, key) {
    if (!isEnumerable(object, key)) return `[${escape(String(key))}]`;
    if (typeof key === 'symbol') return escape(String(key));
    if (key === '__proto__') return "['__proto__']";
    return /^[a-zA-Z_][a-zA-Z_0-9]*$/.test(key) ? key : quote(key);
  }

  property(object, key, level) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(object, key);
    if (get === undefined && set === undefined) return this.inner(value, level);
    const label = [get && 'Getter', set && 'Setter'].filter(Boolean).join('/');
    if (!get || !this.options.getters) return `[${label}]`;
    const got = get.call(object);
    return Object(got) === got ? `[${label}] ${this.inner(got, level)}` : `[${label}: ${this.primitive(got)}]`;
  }

  // Short parts share a line if they nest no deeper than `compact`. Otherwise each has its own.
  layOut(parts, base, open, close, level, list) {
    const { compact, breakLength } = this.options;
    const start = base === '' ? open : `${base} ${open}`;
    const rows = list !== undefined && parts.length > 6 && compact >= 1 && compact !== true ? this.inColumns(parts, list) : parts;
    if (rows === parts && (compact === true || this.deepest - level < compact)) {
      const length = parts.reduce((sum, part) => sum + part.length + 2, this.indent + open.length + base.length + 10);
      const line = `${start} ${parts.join(', ')} ${close}`;
      if (length <= breakLength && !line.includes('\n')) return line;
    }
    const newline = `\n${' '.repeat(this.indent)}`;
    return `${start}${newline}  ${rows.join(`,${newline}  `)}${newline}${close}`;
  }

  // Arranges many short items in a block that looks about square, or returns them as they are.
  inColumns(parts, list) {
    const cells = parts.length > this.maxItems ? parts.slice(0, -1) : parts;
    const widths = cells.map(widthOf);
    const total = widths.reduce((sum, width) => sum + width + 2, 0);
    const widest = widths.reduce((a, b) => Math.max(a, b), 0) + 2;
    const { breakLength, compact } = this.options;
    if (widest * 3 + this.indent >= breakLength || total / widest <= 5 && widest > 8) return parts;
    const typical = Math.max(widest - 3 - Math.sqrt(widest - total / parts.length), 1);
    const columns = Math.min(
      Math.round(Math.sqrt(2.5 * typical * cells.length) / typical), Math.floor((breakLength - this.indent) / widest), compact * 4, 15);
    if (columns <= 1) return parts;

    const room = [];
    widths.forEach((width, i) => { room[i % columns] = Math.max(room[i % columns] ?? 0, width); });
    const alignRight = parts.every((_, i) => typeof list[i] === 'number' || typeof list[i] === 'bigint');
    const rows = [];
    for (let first = 0; first < cells.length; first += columns) {
      rows.push(cells.slice(first, first + columns).map((text, i, row) => {
        const gap = ' '.repeat(room[i] - widths[first + i]);
        if (i === row.length - 1) return alignRight ? gap + text : text;
        return alignRight ? `${gap}${text}, ` : `${text}, ${gap}`;
      }).join(''));
    }
    return rows.concat(parts.slice(cells.length));
  }
}

function hexBytes(bytes, most) {
  const shown = Array.from(bytes.subarray(0, most), (byte) => byte.toString(16).padStart(2, '0')).join(' ');
  return bytes.length > most ? `${shown} ... ${plural(bytes.length - most, 'more byte')}` : shown;
}

// Shows an object of the library as if it had just the named properties, which are getters of its class.
function showAs(object, names, options) {
  const shown = Object.fromEntries(names.map((name) => [name, object[name]]));
  const { name } = object.constructor;
  if (options.depth < 0) return `[${name}]`;
  return inspect(Object.setPrototypeOf(shown, { [name]: class {} }[name].prototype), options);
}

module.exports = { inspect, widthOf, hexBytes, showAs, isTypedArray };
