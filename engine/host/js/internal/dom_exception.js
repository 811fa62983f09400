'use strict';

const CODES = {
  __proto__: null,
  IndexSizeError: 1, HierarchyRequestError: 3, WrongDocumentError: 4, InvalidCharacterError: 5, NoModificationAllowedError: 7,
  NotFoundError: 8, NotSupportedError: 9, InUseAttributeError: 10, InvalidStateError: 11, SyntaxError: 12,
  InvalidModificationError: 13, NamespaceError: 14, InvalidAccessError: 15, TypeMismatchError: 17, SecurityError: 18,
  NetworkError: 19, AbortError: 20, URLMismatchError: 21, QuotaExceededError: 22, TimeoutError: 23, InvalidNodeTypeError: 24,
  DataCloneError: 25,
};

class DOMException {
  #message;
  #name;

  constructor(message = '', options = 'Error') {
    const detailed = typeof options === 'object' && options !== null;
    this.#message = `${message}`;
    this.#name = `${detailed ? options.name ?? 'Error' : options}`;
    const hidden = { writable: true, configurable: true };
    if (detailed && 'cause' in options) Object.defineProperty(this, 'cause', { value: options.cause, ...hidden });
    // A stack's first line is made without running getters.
    const trace = { name: this.#name, message: this.#message };
    Error.captureStackTrace(trace, new.target);
    Object.defineProperty(this, 'stack', { value: trace.stack, ...hidden });
  }

  get name() { return this.#name; }

  get message() { return this.#message; }

  get code() { return CODES[this.#name] ?? 0; }
}

Object.setPrototypeOf(DOMException.prototype, Error.prototype);
Object.defineProperty(DOMException.prototype, Symbol.toStringTag, { value: 'DOMException', configurable: true });

exports.DOMException = DOMException;
