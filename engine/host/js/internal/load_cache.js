'use strict';
// The ES modules, which stay for ever, as in Node. They are kept here so that a report can name their holder.
// To a script a module is no value, and none reaches one.

const loadCache = new Map();

class ModuleJob {
  constructor(module) { this.module = module; }
}

exports.find = (key) => loadCache.get(key).module;
exports.keep = (key, module) => { loadCache.set(key, new ModuleJob(module)); };
