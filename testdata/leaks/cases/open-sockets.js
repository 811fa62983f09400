'use strict';
// A monitor opens a connection to see that a service greets it.
const { once } = require('events');
const net = require('net');

const service = net.createServer((socket) => socket.on('error', () => {}).unref().write('ready\n'));
let probeNo = 0;

exports.setup = () => once(service.listen(0, '127.0.0.1'), 'listening');

exports.step = async function probe() {
  const probeReport = { id: ++probeNo, lines: [] };
  const connection = net.connect(service.address().port, '127.0.0.1');
  connection.on('data', (line) => probeReport.lines.push(String(line)));
  await once(connection, 'data');
  connection.unref();
};

exports.teardown = () => { service.close(); };
