'use strict';

const { withCode } = require('internal/errors');
const { URL, URLSearchParams } = require('internal/url');

const onWindows = binding.describeProcess()[0] === 'windows';

function fileURLToPath(url) {
  const { protocol, pathname } = new URL(url);
  if (protocol !== 'file:') throw withCode(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  const path = decodeURIComponent(pathname);
  return onWindows ? path.slice(1).replaceAll('/', '\\') : path;
}

function pathToFileURL(path) {
  const absolute = path.startsWith('/') ? path : require('path').resolve(path) + (path.endsWith('/') ? '/' : '');
  return new URL(`file:///${absolute.replace(/^\//, '').replace(/[%#?\\\t\n\r]/g, encodeURIComponent)}`);
}

module.exports = { URL, URLSearchParams, fileURLToPath, pathToFileURL };
require('internal/missing').lack(module.exports, 'url', 'parse format resolve domainToASCII domainToUnicode');
