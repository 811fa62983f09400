'use strict';
// heapscope has Node load this file before the program, in every process that the captured
// command starts. It opens the inspector, and leaves its address beside this file.
const fs = require('fs');
const path = require('path');

const main = process.argv[1] ?? '';
// These only start other processes. To take one for the program would be to find no leak.
const packageManager = /^(npm|npx|pnpm|pnpx|yarn|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?$/;
const supervisor = /\/(node_modules(\/\.bin)?|bin)\/(tsx|nodemon|ts-node-dev|tsnd|cross-env|concurrently|npm-run-all2?|run-[ps]|dotenv(-cli)?)(\/|$)/;
const isLauncher = packageManager.test(path.basename(main)) || supervisor.test(main.replaceAll(path.sep, '/'));

if (require('worker_threads').isMainThread && !isLauncher) {
  const inspector = require('inspector');
  if (!inspector.url()) inspector.open(0, '127.0.0.1');
  const card = path.join(__dirname, String(process.pid));
  fs.writeFileSync(card, JSON.stringify({
    pid: process.pid,
    parent: process.ppid,
    url: inspector.url(),
    command: process.argv.slice(1).join(' '),
  }));
  fs.renameSync(card, `${card}.json`);

  if (process.env.HEAPSCOPE_SCRIPT) {
    delete process.env.HEAPSCOPE_SCRIPT;
    // A script that only exports step() would exit as soon as it has loaded.
    const hold = setInterval(() => {}, 2 ** 30);
    Object.defineProperty(process, Symbol.for('heapscope'), {
      value: {
        release: () => clearInterval(hold),
        // Looked up each time: a reference from here would show in retainer paths.
        async exports() {
          if (process.mainModule) return process.mainModule.exports;
          const namespace = await import(require('url').pathToFileURL(require.resolve(main)).href);
          return namespace.step ? namespace : namespace.default;
        },
      },
    });
  }
}
