// The fix for timer.js: closing a connection clears its timer.
class Connection {
  constructor() {
    this.outbox = new Array(1000).fill(0);
    this.heartbeat = setInterval(() => this.ping(), 30_000);
  }

  ping() {
    if (!this.closed) this.outbox[0]++;
  }

  close() {
    this.closed = true;
    clearInterval(this.heartbeat);
  }
}

exports.step = function serveOneClient() {
  new Connection().close();
};
