#!/usr/bin/env node
// Writes three snapshots of a heap that is extreme in one way, of roughly so many megabytes.
//
//   node unusual.js SHAPE MEGABYTES FOLDER
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const v8 = require('node:v8');

const state = (globalThis.benchState = { items: [], map: new Map(), dict: {}, tree: null });
const letters = (i) => i.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
const binaryTree = (depth) => (depth ? { left: binaryTree(depth - 1), right: binaryTree(depth - 1) } : null);

function checkedProgram() {
  const ts = require('typescript');
  const program = ts.createProgram([require.resolve('typescript/lib/typescript.d.ts')], { lib: ['lib.es5.d.ts'], types: [] });
  program.getTypeChecker();
  return program;
}

// How many items make a megabyte, and how to add one.
const shapes = {
  map: [6000, (i) => state.map.set(`key${i}`, { value: i })],
  names: [2200, (i) => state.items.push({ [`p${letters(i)}`]: {} })],
  dict: [4200, (i) => (state.dict[`name_${i}`] = [i])],
  classes: [700, (i) => state.items.push(new { [`C${i}`]: class { parts = []; } }[`C${i}`]())],
  tree: [12, () => (state.tree = { up: state.tree, children: [binaryTree(10)] })],
  compiler: [0.04, () => state.items.push(checkedProgram())],
};

const [shape, megabytes, folder] = process.argv.slice(2);
const [perMegabyte, add] = shapes[shape];
fs.mkdirSync(folder, { recursive: true });
let added = 0;
for (const [i, share] of [0.8, 0.9, 1].entries()) {
  do add(added++);
  while (added < share * megabytes * perMegabyte);
  v8.writeHeapSnapshot(path.join(folder, `${i + 1}.heapsnapshot`));
}
