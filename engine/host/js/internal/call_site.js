'use strict';
// V8's Error.prepareStackTrace, by which packages learn who calls them.

class CallSite {
  #text;
  #parts;

  constructor(text) {
    this.#text = text;
    this.#parts = /^(?:(?<isNew>new )?(?:(?<type>[^. ]+)\.)?(?<name>.*?) \()?(?<file>.*):(?<line>\d+):(?<column>\d+)\)?$/s.exec(text)?.groups ?? {};
  }

  getFileName() { return this.#parts.file; }
  getScriptNameOrSourceURL() { return this.#parts.file; }
  getLineNumber() { return Number(this.#parts.line) || null; }
  getColumnNumber() { return Number(this.#parts.column) || null; }
  getTypeName() { return this.#parts.type ?? null; }
  getFunctionName() { return this.#parts.name === '<anonymous>' ? null : this.#parts.name ?? null; }
  getMethodName() { return this.#parts.type ? this.getFunctionName() : null; }
  isConstructor() { return this.#parts.isNew !== undefined; }
  isToplevel() { return !this.#parts.type && !this.isConstructor(); }
  isNative() { return false; }
  isEval() { return false; }
  isAsync() { return false; }
  isPromiseAll() { return false; }
  // V8 keeps these from strict code too.
  getThis() {}
  getFunction() {}
  getEvalOrigin() {}
  toString() { return this.#text; }
}

let preparing = false;

exports.prepareStack = (prepare, error, frames) => {
  if (preparing) return error.stack;
  preparing = true;
  try {
    return prepare.call(Error, error, frames.split('\n    at ').slice(1).map((text) => new CallSite(text)));
  } finally {
    preparing = false;
  }
};
