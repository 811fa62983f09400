// Shows that the next page is on its way, as reading an earlier snapshot can take seconds.

export function showWaiting() {
  addEventListener('beforeunload', () => document.body.classList.add('waiting'));
  addEventListener('pageshow', () => document.body.classList.remove('waiting'));
}
