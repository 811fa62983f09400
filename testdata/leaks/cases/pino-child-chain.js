'use strict';
// A worker rebinds its logger for each job.
const pino = require('pino');

let written = 0;
let jobLogger = pino({}, { write(line) { written += line.length; } });
let jobNo = 0;

exports.step = function runJob() {
  jobLogger = jobLogger.child({ job: ++jobNo });
  jobLogger.info('done');
  return written;
};
