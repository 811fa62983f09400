// Leaks: a closed connection's heartbeat is never cleared, and the timer keeps the connection.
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
  }
}

exports.step = function serveOneClient() {
  new Connection().close();
};
