'use strict';
// A client reconnects for ever and remembers why it last failed.
const link = { attempts: 0, lastFailure: undefined };

function connect() {
  throw new Error(`attempt ${++link.attempts} was refused`, { cause: link.lastFailure });
}

exports.step = function retry() {
  try {
    connect();
  } catch (error) {
    link.lastFailure = error;
  }
};
