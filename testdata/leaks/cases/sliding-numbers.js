'use strict';
// A monitor keeps the last 500 samples of each of eight gauges.
const windows = Array.from({ length: 8 }, () => Array.from({ length: 500 }, (_, i) => i / 3));
let sampleNo = 0;

exports.step = function sample() {
  for (const samples of windows) {
    samples.push(Math.sin(++sampleNo));
    samples.shift();
  }
};
