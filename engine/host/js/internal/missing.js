'use strict';
// What the library lacks of Node's.

function lacking(name) {
  const message = `The built-in engine has no ${name}. Run the script on Node: heapscope capture --runtime node`;
  return Object.assign(new Error(message), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
}

// A stand-in lets a package load: it can be read, extended and constructed. Calling any part of it throws.
function standIn(name) {
  const own = function () {};
  return new Proxy(own, {
    get(target, key) {
      if (key === 'then' || key === '__esModule') return undefined;
      return key in target || typeof key === 'symbol' ? target[key] : target[key] = standIn(`${name}.${key}`);
    },
    construct: (target, args, newTarget) => (newTarget.prototype === own.prototype ? standIn(name) : fail()),
    apply: fail,
  });

  function fail() {
    throw lacking(name);
  }
}

// Gives a module that is only partly here the rest of its functions, so that they explain themselves.
function lack(exports, module, names) {
  for (const name of names.split(' ')) {
    exports[name] = function () {
      throw lacking(`${module}.${name}`);
    };
  }
}

module.exports = { standIn, lack, lacking };
