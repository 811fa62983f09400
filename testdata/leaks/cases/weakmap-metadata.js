'use strict';
// A linter keeps its findings in a WeakMap, by document.
const findingsByDocument = new WeakMap();
const openDocuments = new Array(100).fill(null);
let documentNo = 0;

exports.step = function open() {
  const document = { path: `src/file-${++documentNo}.js`, lines: ['let a', 'let b'] };
  openDocuments[documentNo % 100] = document;
  findingsByDocument.set(document, document.lines.map((text, line) => ({ document, line, text })));
};

exports.setup = () => { for (let i = 0; i < 200; i++) exports.step(); };
