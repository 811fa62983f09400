'use strict';
// Paths with forward slashes. On Windows, backslashes and drives are understood too.

const { checkType } = require('internal/errors');

const [system, , directory] = binding.describeProcess();
const ROOT = system === 'windows' ? /^([a-z]:)?\//i : /^\//;

function clean(path) {
  checkType(path, 'path', 'string');
  return system === 'windows' ? path.replaceAll('\\', '/') : path;
}

const rootOf = (path) => ROOT.exec(clean(path))?.[0] ?? '';
const isAbsolute = (path) => rootOf(path) !== '';

function namesOf(path) {
  const root = rootOf(path);
  const names = [];
  for (const name of clean(path).slice(root.length).split('/')) {
    if (name === '..' && names.length > 0 && names.at(-1) !== '..') names.pop();
    else if (name !== '' && name !== '.' && (name !== '..' || root === '')) names.push(name);
  }
  return names;
}

function normalize(path) {
  const normal = rootOf(path) + namesOf(path).join('/') || '.';
  return clean(path).endsWith('/') && !normal.endsWith('/') ? `${normal}/` : normal;
}

function resolve(...paths) {
  const whole = paths.reduce((base, path) => (isAbsolute(path) ? path : `${base}/${path}`), directory);
  return rootOf(whole) + namesOf(whole).join('/');
}

function relative(from, to) {
  const [source, target] = [namesOf(resolve(from)), namesOf(resolve(to))];
  let shared = 0;
  while (shared < source.length && source[shared] === target[shared]) shared++;
  return [...source.slice(shared).fill('..'), ...target.slice(shared)].join('/');
}

function parse(path) {
  const root = rootOf(path);
  const rest = clean(path).slice(root.length).replace(/\/+$/, '');
  const slash = rest.lastIndexOf('/');
  const base = rest.slice(slash + 1);
  const dot = base.lastIndexOf('.');
  const ext = dot > 0 && base !== '..' ? base.slice(dot) : '';
  return { root, dir: root + rest.slice(0, Math.max(slash, 0)), base, ext, name: base.slice(0, base.length - ext.length) };
}

function format({ root = '', dir, base, name = '', ext = '' }) {
  dir ||= root;
  return (dir === root ? dir : `${dir}/`) + (base || name + ext.replace(/^(?=[^.])/, '.'));
}

function basename(path, suffix = '') {
  const { base } = parse(path);
  return base.endsWith(suffix) && (base !== suffix || path === suffix) ? base.slice(0, base.length - suffix.length) : base;
}

module.exports = {
  sep: '/', delimiter: ':', isAbsolute, normalize, resolve, relative, parse, format, basename,
  join: (...paths) => normalize(paths.map(clean).filter(Boolean).join('/')),
  dirname: (path) => parse(path).dir || '.',
  extname: (path) => parse(path).ext,
  toNamespacedPath: (path) => path,
};
module.exports.posix = module.exports;
