'use strict';
// Sessions are cached for an hour under the user's name.
const NodeCache = require('node-cache');

const sessions = new NodeCache({ stdTTL: 3600 });
let loginNo = 0;

exports.step = () => sessions.set(`user-${++loginNo % 150}`, { token: `token-${loginNo * 7919}`, roles: ['reader'] });
exports.setup = () => { for (let i = 0; i < 150; i++) exports.step(); };
exports.teardown = () => sessions.close();
