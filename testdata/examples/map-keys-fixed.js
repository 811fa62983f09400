// The fix for map-keys.js: an entry of a WeakMap goes when nothing else holds its key.
const startTimes = new WeakMap();

class Request {
  constructor() {
    this.body = new Array(1000).fill(0);
  }
}

exports.step = function handleRequest() {
  const request = new Request();
  startTimes.set(request, performance.now());
  return performance.now() - startTimes.get(request);
};
