'use strict';
// Packages ask these while they load. The answers tell nothing of the machine but its kind, so that runs are alike.

const { platform, arch } = require('process');

const GIGABYTE = 2 ** 30;

module.exports = {
  EOL: '\n',
  constants: { signals: {}, errno: {} },
  platform: () => platform,
  arch: () => arch,
  type: () => ({ darwin: 'Darwin', win32: 'Windows_NT' })[platform] ?? 'Linux',
  release: () => '1.0.0',
  endianness: () => 'LE',
  hostname: () => 'localhost',
  homedir: () => '/home',
  tmpdir: () => '/tmp',
  availableParallelism: () => 1,
  cpus: () => [{ model: 'virtual', speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  loadavg: () => [0, 0, 0],
  totalmem: () => 4 * GIGABYTE,
  freemem: () => 2 * GIGABYTE,
  uptime: () => binding.now() / 1000,
  networkInterfaces: () => ({}),
};
require('internal/missing').lack(module.exports, 'os', 'userInfo getPriority setPriority machine version');
