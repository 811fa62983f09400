'use strict';
// What libraries look at. The environment is empty: it may hold secrets, and would make runs differ.

const EventEmitter = require('events');
const { checkType } = require('internal/errors');

const [system, processor, directory, ...argv] = binding.describeProcess();

function outputStream(fd, write) {
  return Object.assign(new EventEmitter(), {
    fd,
    writable: true,
    write(chunk, ...rest) {
      write(chunk);
      if (typeof rest.at(-1) === 'function') process.nextTick(rest.at(-1));
      return true;
    },
  });
}

function hrtime([seconds, nanoseconds] = [0, 0]) {
  const elapsed = Math.round(binding.now() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(binding.now() * 1e6));

const process = module.exports = Object.assign(new EventEmitter(), {
  title: 'heapscope',
  // Libraries choose their code by the version, and this is the Node that the library follows.
  version: 'v26.0.0',
  versions: { node: '26.0.0' },
  release: { name: 'node' },
  platform: system === 'windows' ? 'win32' : system,
  arch: processor === 'amd64' ? 'x64' : processor,
  pid: 1,
  argv,
  execArgv: [],
  env: {},
  exitCode: undefined,
  stdout: outputStream(1, binding.stdout),
  stderr: outputStream(2, binding.stderr),
  hrtime,
  cwd: () => directory,
  uptime: () => binding.now() / 1000,

  memoryUsage() {
    const size = binding.heapSize();
    return { rss: size, heapTotal: size, heapUsed: size, external: 0, arrayBuffers: 0 };
  },

  nextTick(callback, ...args) {
    checkType(callback, 'callback', 'function');
    binding.nextTick(args.length === 0 ? callback : () => callback(...args));
  },

  exit(code = process.exitCode) {
    process.exitCode = code;
    binding.exit(require('internal/lifecycle').emitExit());
  },

  emitWarning(warning, type = 'Warning', code = undefined) {
    if (typeof type === 'object') ({ type = 'Warning', code } = type);
    if (typeof warning === 'string') {
      warning = Object.assign(new Error(warning), { name: type }, typeof code === 'string' && { code });
    }
    process.nextTick(() => {
      binding.stderr(`(heapscope) ${warning.code ? `[${warning.code}] ` : ''}${warning.name}: ${warning.message}\n`);
      process.emit('warning', warning);
    });
  },

  getBuiltinModule(id) {
    const name = id.replace(/^node:/, '');
    return binding.isBuiltin(name) ? require(name) : undefined;
  },
});

Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
