'use strict';
// A tool server loads the module behind a command when that command is first used.
const firstUse = new Map([
  [1, 'zlib'], [2, 'readline'], [3, 'crypto'], [20, 'querystring'], [40, 'lodash/groupBy'],
  [60, 'lodash/cloneDeep'], [75, 'assert'], [90, 'lodash/sortBy'], [130, 'lodash/chunk'],
]);
const commands = new Map();
let callNo = 0;

exports.step = function dispatch() {
  const name = firstUse.get(++callNo);
  if (name) commands.set(name, require(name));
  return commands.size;
};
