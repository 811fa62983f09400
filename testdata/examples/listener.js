// Leaks: `bind` makes a new function each time, so `off` finds nothing to remove.
const { EventEmitter } = require('node:events');

const settings = new EventEmitter().setMaxListeners(0);

class Panel {
  constructor() {
    this.pixels = new Array(1000).fill(0);
    settings.on('theme', this.repaint.bind(this));
  }

  repaint(color) {
    this.pixels.fill(color);
  }

  close() {
    settings.off('theme', this.repaint.bind(this));
  }
}

exports.step = function openAndClose() {
  new Panel().close();
};
