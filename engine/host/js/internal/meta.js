'use strict';
// import.meta

const { pathToFileURL } = require('url');

exports.fill = function fill(meta, filename, isMain) {
  meta.dirname = new (require('module'))(filename).path;
  meta.filename = filename;
  meta.main = isMain;
  meta.resolve = function resolve(specifier) {
    if (/^(\.{0,2}\/|file:)/.test(specifier)) return new URL(specifier, meta.url).href;
    const name = binding.resolve(filename, specifier, true);
    return name.startsWith('node:') ? name : pathToFileURL(name).href;
  };
  meta.url = pathToFileURL(filename).href;
};
