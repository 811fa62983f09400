'use strict';
// A development server reloads a module by importing it under a new query.
const { join } = require('path');
const { pathToFileURL } = require('url');

const page = pathToFileURL(join(__dirname, 'lib/page.mjs'));
let version = 0;

exports.step = () => import(`${page}?version=${++version}`);
