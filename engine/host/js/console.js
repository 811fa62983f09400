'use strict';

let indent = '';
const counts = new Map();
const times = new Map();

// Plain text and numbers do not need the inspector, which takes longer to load than a short script to run.
function format(args) {
  const plain = args.every((arg) => typeof arg === 'string' || typeof arg === 'number' && arg !== 0);
  if (plain && (args.length < 2 || !`${args[0]}`.includes('%'))) return args.join(' ');
  return require('internal/format').formatWithOptions(undefined, ...args);
}

function print(write, text) {
  write((indent === '' ? text : indent + text.replaceAll('\n', `\n${indent}`)) + '\n');
}

const out = (args) => print(binding.stdout, format(args));
const err = (args) => print(binding.stderr, format(args));

function elapsed(label, method, extra) {
  if (!times.has(label)) return require('process').emitWarning(`No such label '${label}' for console.${method}()`);
  const ms = binding.now() - times.get(label);
  return out(['%s: %s', label, ms >= 1000 ? `${(ms / 1000).toFixed(3)}s` : `${Number(ms.toFixed(3))}ms`, ...extra]);
}

function group(...label) {
  if (label.length > 0) out(label);
  indent += '  ';
}

module.exports = {
  log(...args) { out(args); },
  info(...args) { out(args); },
  debug(...args) { out(args); },
  warn(...args) { err(args); },
  error(...args) { err(args); },
  dir(value, options) { out([require('internal/inspect').inspect(value, { customInspect: false, ...options })]); },
  table(rows, columns) { out([typeof rows === 'object' && rows !== null ? require('internal/table')(rows, columns) : rows]); },
  group,
  groupCollapsed: group,
  groupEnd() { indent = indent.slice(2); },
  dirxml(...args) { out(args); },
  // These do nothing without a terminal or an inspector.
  clear() {},
  profile() {},
  profileEnd() {},
  timeStamp() {},

  trace(...args) {
    const trace = { name: 'Trace', message: format(args) };
    Error.captureStackTrace(trace, module.exports.trace);
    err([trace.stack]);
  },

  assert(condition, ...args) {
    if (condition) return;
    err(typeof args[0] === 'string' ? [`Assertion failed: ${args[0]}`, ...args.slice(1)] : ['Assertion failed', ...args]);
  },

  count(label = 'default') {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    out([`${label}: ${counts.get(label)}`]);
  },
  countReset(label = 'default') { counts.delete(label); },

  time(label = 'default') { if (!times.has(label)) times.set(label, binding.now()); },
  timeLog(label = 'default', ...extra) { elapsed(label, 'timeLog', extra); },
  timeEnd(label = 'default') {
    elapsed(label, 'timeEnd', []);
    times.delete(label);
  },
};
