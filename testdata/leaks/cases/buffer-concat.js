'use strict';
// A decoder joins incoming chunks and reads frames from them.
class FrameDecoder {
  receivedBytes = Buffer.alloc(0);
  offset = 0;

  push(chunk) {
    this.receivedBytes = Buffer.concat([this.receivedBytes, chunk]);
    const length = this.receivedBytes.readUInt16BE(this.offset);
    this.offset += 2 + length;
    return this.receivedBytes.subarray(this.offset - length, this.offset);
  }
}

const decoder = new FrameDecoder();

exports.step = function receive() {
  const chunk = Buffer.alloc(1024);
  chunk.writeUInt16BE(1022);
  return decoder.push(chunk).length;
};
