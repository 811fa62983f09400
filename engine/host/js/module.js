'use strict';
// CommonJS. The cache and the children of each module are ordinary data, since reloading leaks through them.

function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = id.slice(0, Math.max(id.lastIndexOf('/'), id.lastIndexOf('\\'), 1));
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  this.paths = [];
  Object.defineProperty(this, 'parent', { value: parent, writable: true, configurable: true });
  parent?.children.push(this);
}

let main;
Module._cache = Object.create(null);

Module._loadFile = function loadFile(filename, parent, isMain) {
  if (filename.startsWith('node:')) {
    const name = filename.slice(5);
    return binding.isBuiltin(name) ? require(name) : require('internal/missing').standIn(filename);
  }
  const cached = Module._cache[filename];
  if (cached !== undefined) {
    if (parent !== undefined && !parent.children.includes(cached)) parent.children.push(cached);
    return cached.exports;
  }
  const module = Module._cache[filename] = new Module(filename, isMain ? null : parent);
  module.filename = filename;
  if (isMain) {
    main = module;
    module.id = '.';
  }
  try {
    run(module, binding.compile(filename));
    module.loaded = true;
  } finally {
    if (!module.loaded) {
      delete Module._cache[filename];
      if (parent !== undefined) parent.children = parent.children.filter((child) => child !== module);
    }
  }
  return module.exports;
};

function run(module, code) {
  if (typeof code === 'function') {
    code.call(module.exports, module.exports, makeRequire(module), module, module.filename, module.path);
  } else if (typeof code === 'object') {
    module.exports = 'module.exports' in code ? code['module.exports'] : code;
  } else {
    try {
      module.exports = JSON.parse(code);
    } catch (error) {
      throw new SyntaxError(`${module.filename}: ${error.message}`, { cause: error });
    }
  }
}

function resolve(module, id) {
  if (typeof id !== 'string' || id === '') throw require('internal/errors').wrongType('id', 'a non-empty string', id);
  return binding.resolve(module.filename, id, false);
}

Module.prototype.require = function (id) {
  return Module._loadFile(resolve(this, id), this, false);
};

function makeRequire(module) {
  function require(id) {
    return module.require(id);
  }
  require.resolve = (id) => {
    const name = resolve(module, id);
    return name.startsWith('node:') ? id : name;
  };
  require.main = main;
  require.cache = Module._cache;
  return require;
}

Module.createRequire = function createRequire(from) {
  const filename = String(from).startsWith('file:') ? require('url').fileURLToPath(from) : from;
  const module = new Module(filename);
  module.filename = filename;
  return makeRequire(module);
};

Module.builtinModules = `assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram
  diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector module net os path
  path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream stream/consumers
  stream/promises stream/web string_decoder timers timers/promises tls trace_events tty url util util/types v8 vm wasi
  worker_threads zlib`.replaceAll('\n  ', ' ').split(' ');
Module.isBuiltin = (name) => name.startsWith('node:') || Module.builtinModules.includes(name);
Module.Module = Module;
module.exports = Module;
