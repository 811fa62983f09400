'use strict';
// An editor saves a draft once typing has paused.
const _ = require('lodash');

let saved = null;
const saveSoon = _.debounce((draft) => { saved = draft; }, 60000);
let keyNo = 0;

exports.step = function type() {
  const paragraphs = _.times(1 + (++keyNo % 170), (i) => ({ text: `Paragraph ${i} at key ${keyNo}` }));
  saveSoon({ revision: keyNo, paragraphs });
  return saved;
};

exports.teardown = () => saveSoon.cancel();
