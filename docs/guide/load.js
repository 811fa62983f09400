// Acts like 200 visitors who leave the page before the price changes.
const { get } = require('node:http');

const address = `http://127.0.0.1:${process.env.PORT ?? 3000}/price`;

function visit(remaining) {
  if (remaining === 0) return;
  get(address, (response) => response.destroy()).on('close', () => visit(remaining - 1));
}

visit(200);
