'use strict';

const { percentDecode: unescape } = require('internal/url');

function parse(query, separator, equals) {
  const fields = Object.create(null);
  for (const field of typeof query === 'string' ? query.split(separator || '&').filter(Boolean) : []) {
    const [name, ...rest] = field.replaceAll('+', ' ').split(equals || '=');
    const key = unescape(name);
    const value = unescape(rest.join(equals || '='));
    if (Array.isArray(fields[key])) fields[key].push(value);
    else fields[key] = key in fields ? [fields[key], value] : value;
  }
  return fields;
}

function stringify(fields, separator, equals) {
  const text = (value) => (['string', 'boolean', 'bigint'].includes(typeof value) || Number.isFinite(value) ? encodeURIComponent(value) : '');
  return Object.entries(fields ?? {})
    .flatMap(([key, values]) => [values].flat().map((value) => text(key) + (equals || '=') + text(value)))
    .join(separator || '&');
}

module.exports = { parse, stringify, decode: parse, encode: stringify, escape: encodeURIComponent, unescape };
