'use strict';
// Uploads are tracked by token while they run.
const uploadsByToken = {};
let uploadNo = 0;

exports.step = function upload() {
  for (let i = 0; i < 4; i++) {
    const token = `upload-${(++uploadNo * 2654435761).toString(36)}`;
    uploadsByToken[token] = { received: 0, chunks: [] };
    uploadsByToken[token].received += 512;
    uploadsByToken[token] = null;
  }
};
