// Dispatches actions to a store whose reducers use Immer's proxies, and reads it through memoized selectors.
import { combineReducers, createEntityAdapter, createSelector, createSlice, legacy_createStore as createStore } from '@reduxjs/toolkit';
import { orders, random, repeat } from '../work.cjs';

const adapter = createEntityAdapter();
const slice = createSlice({
  name: 'orders',
  initialState: adapter.getInitialState(),
  reducers: {
    added: adapter.addOne,
    removed: adapter.removeOne,
    paid(state, { payload }) {
      const order = state.entities[payload];
      if (!order) return;
      order.status = 'paid';
      order.lines[0].quantity++;
    },
  },
});
const { selectAll } = adapter.getSelectors((state) => state.orders);
const selectPaid = createSelector([selectAll], (all) => all.filter((order) => order.status === 'paid').map((order) => order.id));

repeat(6, () => {
  const store = createStore(combineReducers({ orders: slice.reducer }));
  const seen = [];
  store.subscribe(() => seen.push(selectPaid(store.getState()).length));
  for (const order of orders(60)) store.dispatch(slice.actions.added(order));
  for (let i = 0; i < 150; i++) store.dispatch(slice.actions[i % 10 ? 'paid' : 'removed'](random(60)));
  return { seen: seen.join(), state: store.getState() };
});
