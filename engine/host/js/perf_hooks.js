'use strict';
// `performance`. As in Node, marks and measures are kept until they are cleared.

let markEntryBuffer = [];
let measureEntryBuffer = [];

class PerformanceEntry {
  constructor(name, entryType, startTime, duration, detail = null) {
    Object.assign(this, { name: `${name}`, entryType, startTime, duration, detail });
  }

  toJSON() { return { ...this }; }
}

class PerformanceMark extends PerformanceEntry {}

class PerformanceMeasure extends PerformanceEntry {}

function timeOf(mark) {
  if (typeof mark !== 'string') return mark;
  const entry = markEntryBuffer.findLast(({ name }) => name === mark);
  if (entry) return entry.startTime;
  throw new (require('internal/dom_exception').DOMException)(`The "${mark}" performance mark has not been set`, 'SyntaxError');
}

const without = (entries, name) => entries.filter((entry) => name !== undefined && entry.name !== name);

class Performance {
  get timeOrigin() { return binding.startOfTime(); }

  toJSON() { return { timeOrigin: this.timeOrigin }; }

  now() { return binding.now(); }

  mark(name, { startTime = binding.now(), detail } = {}) {
    markEntryBuffer.push(new PerformanceMark(name, 'mark', startTime, 0, detail));
    return markEntryBuffer.at(-1);
  }

  measure(name, from, to) {
    const { start, end, duration, detail } = typeof from === 'object' && from !== null ? from : { start: from, end: to };
    const endTime = timeOf(end) ?? (start !== undefined && duration !== undefined ? timeOf(start) + duration : binding.now());
    const startTime = timeOf(start) ?? endTime - (duration ?? endTime);
    measureEntryBuffer.push(new PerformanceMeasure(name, 'measure', startTime, endTime - startTime, detail));
    return measureEntryBuffer.at(-1);
  }

  clearMarks(name) { markEntryBuffer = without(markEntryBuffer, name); }

  clearMeasures(name) { measureEntryBuffer = without(measureEntryBuffer, name); }

  getEntries() { return [...markEntryBuffer, ...measureEntryBuffer].sort((a, b) => a.startTime - b.startTime); }

  getEntriesByType(type) { return this.getEntries().filter((entry) => entry.entryType === type); }

  getEntriesByName(name, type) { return (type ? this.getEntriesByType(type) : this.getEntries()).filter((entry) => entry.name === name); }
}

require('internal/missing').lack(Performance.prototype, 'performance', 'timerify eventLoopUtilization markResourceTiming');

module.exports = { performance: new Performance(), Performance, PerformanceEntry, PerformanceMark, PerformanceMeasure };
require('internal/missing').lack(module.exports, 'perf_hooks', 'PerformanceObserver createHistogram monitorEventLoopDelay');
