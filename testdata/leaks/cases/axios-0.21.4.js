'use strict';
// An import uploads chunk after chunk, all under one cancel token.
const axios = require('axios-0.21.4');
const { serve } = require('./lib/loopback');

const importCancel = axios.CancelToken.source();
let storage;
let chunkNo = 0;

exports.setup = async () => {
  storage = await serve((request, response) => request.resume().on('end', () => response.end('{}')));
};

exports.step = function uploadChunk() {
  const rows = Array.from({ length: 30 }, (_, i) => ({ chunk: chunkNo, row: i }));
  const options = { cancelToken: importCancel.token, httpAgent: storage.agent, proxy: false };
  return axios.put(`${storage.base}/chunks/${chunkNo++}`, rows, options);
};

exports.teardown = () => storage.stop();
