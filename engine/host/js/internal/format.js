'use strict';
// util.format

const { inspect } = require('internal/inspect');

function hasOwnToString(value) {
  let owner = value;
  while (owner !== null && !Object.hasOwn(owner, 'toString') && !Object.hasOwn(owner, Symbol.toPrimitive)) {
    owner = Object.getPrototypeOf(owner);
  }
  const constructor = owner && Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
  return owner !== null && !(typeof constructor === 'function' && /\[native code]/.test(constructor));
}

function toJSON(value) {
  try {
    return String(JSON.stringify(value));
  } catch (error) {
    if (/circular/i.test(error.message)) return '[Circular]';
    throw error;
  }
}

function number(value, convert) {
  return typeof value === 'symbol' ? 'NaN' : inspect(typeof value === 'bigint' && convert !== parseFloat ? value : convert(value));
}

function substitute(letter, value, options) {
  switch (letter) {
    case 's':
      if (typeof value === 'number' || typeof value === 'bigint') return inspect(value);
      if (typeof value !== 'object' || value === null || hasOwnToString(value)) return String(value);
      return inspect(value, { ...options, depth: 0 });
    case 'd': return number(value, Number);
    case 'i': return number(value, parseInt);
    case 'f': return number(value, parseFloat);
    case 'j': return toJSON(value);
    case 'o': return inspect(value, { ...options, showHidden: true, depth: 4 });
    case 'O': return inspect(value, options);
    default: return ''; // %c is for style sheets
  }
}

exports.formatWithOptions = function formatWithOptions(options, ...args) {
  const parts = [];
  let next = 0;
  if (typeof args[0] === 'string' && args.length > 1) {
    next = 1;
    parts.push(args[0].replace(/%([sdifjoOc%])/g, (whole, letter) => {
      if (letter === '%') return letter;
      return next < args.length ? substitute(letter, args[next++], options) : whole;
    }));
  }
  for (const arg of args.slice(next)) parts.push(typeof arg === 'string' ? arg : inspect(arg, options));
  return parts.join(' ');
};
