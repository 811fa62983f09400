'use strict';
// A gateway has a cache for each connected device, and forgets it when the device leaves.
const NodeCache = require('node-cache');

const deviceCaches = new Map();
let deviceNo = 0;

exports.step = function replaceDevice() {
  deviceCaches.delete(deviceNo);
  const readings = new NodeCache({ stdTTL: 3600 });
  readings.set('temperature', { celsius: 20 + (deviceNo % 5) });
  deviceCaches.set(++deviceNo, readings);
};
