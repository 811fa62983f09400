'use strict';
// An editor keeps its undo history in a Redux store that Immer updates.
const { legacy_createStore: createStore } = require('redux');
const { produce } = require('immer');

const blank = { shapes: Array.from({ length: 12 }, (_, id) => ({ id, x: 0, y: 0 })) };
const editor = createStore((state = { document: blank, pastDocuments: [] }, action) => {
  if (action.type !== 'move') return state;
  return produce(state, (draft) => {
    draft.pastDocuments.push(state.document);
    draft.document.shapes[action.id].x += action.by;
  });
});
let editNo = 0;

exports.step = () => editor.dispatch({ type: 'move', id: ++editNo % 12, by: 3 });
