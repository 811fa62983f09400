// Leaks: a Map holds its keys, so no request that was ever timed can be collected.
const startTimes = new Map();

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
