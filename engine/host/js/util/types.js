'use strict';

const BOXES = ['Boolean', 'Number', 'String', 'Symbol', 'BigInt'];
const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag).get;
const hasBrand = (...brands) => (value) => brands.includes(binding.brand(value));
const isFunction = (pattern) => (value) => typeof value === 'function' && pattern.test(value[Symbol.toStringTag]);

module.exports = {
  isAnyArrayBuffer: hasBrand('ArrayBuffer'),
  isSharedArrayBuffer: () => false,
  isArgumentsObject: hasBrand('Arguments'),
  isNativeError: hasBrand('Error'),
  isGeneratorObject: hasBrand('Generator'),
  isModuleNamespaceObject: hasBrand('Module'),
  isMapIterator: hasBrand('Map Iterator'),
  isSetIterator: hasBrand('Set Iterator'),
  isBoxedPrimitive: hasBrand(...BOXES),
  isAsyncFunction: isFunction(/^Async/),
  isGeneratorFunction: isFunction(/GeneratorFunction$/),
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: (value) => typedArrayName.call(value) !== undefined,
};

for (const brand of ['ArrayBuffer', 'DataView', 'Date', 'Map', 'Promise', 'Proxy', 'RegExp', 'Set', 'WeakMap', 'WeakSet']) {
  module.exports[`is${brand}`] = hasBrand(brand);
}
for (const brand of BOXES) module.exports[`is${brand}Object`] = hasBrand(brand);
for (const type of 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64'.split(' ')) {
  module.exports[`is${type}Array`] = (value) => typedArrayName.call(value) === `${type}Array`;
}
