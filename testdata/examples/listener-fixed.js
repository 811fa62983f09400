// The fix for listener.js: bind once, and give `off` the function that `on` got.
const { EventEmitter } = require('node:events');

const settings = new EventEmitter().setMaxListeners(0);

class Panel {
  constructor() {
    this.pixels = new Array(1000).fill(0);
    this.onTheme = this.repaint.bind(this);
    settings.on('theme', this.onTheme);
  }

  repaint(color) {
    this.pixels.fill(color);
  }

  close() {
    settings.off('theme', this.onTheme);
  }
}

exports.step = function openAndClose() {
  new Panel().close();
};
