'use strict';
// A muxer borrows a buffer for each packet and returns them all when a segment is done.
const idle = Array.from({ length: 256 }, () => ({ bytes: Buffer.alloc(4096), length: 0 }));
const lent = new Set();

exports.step = function addPacket() {
  if (idle.length === 0) {
    idle.push(...lent);
    lent.clear();
  }
  const packet = idle.pop();
  packet.length = packet.bytes.write('payload');
  lent.add(packet);
};
