'use strict';
// The events of `process` that the event loop raises.

const process = require('process');

let exiting = false;
const status = () => Number(process.exitCode ?? 0);

// Runs the exit listeners once, and returns the status that they leave.
function emitExit() {
  if (!exiting) {
    exiting = true;
    process.emit('exit', status());
  }
  return status();
}

module.exports = {
  emitExit,
  beforeExit: () => process.emit('beforeExit', status()),
  unhandled: (reason, promise) => process.emit('unhandledRejection', reason, promise),

  uncaught(error, origin) {
    process.emit('uncaughtExceptionMonitor', error, origin);
    if (process.emit('uncaughtException', error, origin)) return true;
    process.exitCode = 1;
    emitExit();
    return false;
  },

  finish() {
    if (emitExit() !== 0) binding.exit(status());
  },
};
