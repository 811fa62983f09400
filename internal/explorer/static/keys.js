// The keyboard. The help panel in templates/frame.html lists these keys.
import { switchTheme } from './theme.js';
import { parentOf, setOpen } from './tree.js';

/** The one thing in each row, or step of a path, that takes the focus. */
const stops = 'tbody a.name, tbody .more, .trace a.name';

/** @param {Element | null | undefined} element */
function focus(element) {
  if (!(element instanceof HTMLElement)) return;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: 'nearest' });
  if (element instanceof HTMLInputElement) element.select();
}

/** @param {Element | null | undefined} element */
function press(element) {
  if (element instanceof HTMLElement) element.click();
}

/** @param {1 | -1} step */
function move(step) {
  const all = [...document.querySelectorAll(stops)];
  const at = all.findIndex((stop) => stop === document.activeElement);
  focus(all[at < 0 ? 0 : at + step]);
}

/**
 * Turns the page of the list that has the focus, or else of the last list.
 * @param {'next' | 'prev'} direction
 */
function turnPage(direction) {
  const pager = document.activeElement?.closest('.card')?.querySelector('.pager') ?? [...document.querySelectorAll('.pager')].at(-1);
  press(pager?.querySelector(`a[rel=${direction}]`));
}

/**
 * Returns what a key does. The arrows scroll as usual unless a row has the focus.
 * @param {string} key
 * @returns {(() => void) | undefined}
 */
function actionOf(key) {
  if (/^[1-9]$/.test(key)) return () => press(document.querySelectorAll('#views a')[Number(key) - 1]);
  /** @type {Record<string, () => void>} */
  const actions = {
    '/': () => focus(document.getElementById('search')),
    '?': () => document.getElementById('help')?.togglePopover(),
    't': switchTheme,
    'j': () => move(1),
    'k': () => move(-1),
    ']': () => turnPage('next'),
    '[': () => turnPage('prev'),
  };
  const row = document.activeElement?.matches(stops) && document.activeElement.closest('tr, li');
  if (row) {
    actions.ArrowDown = actions.j;
    actions.ArrowUp = actions.k;
    actions.ArrowRight = () => setOpen(row, true) || move(1);
    actions.ArrowLeft = () => setOpen(row, false) || focus(parentOf(row)?.querySelector('a'));
  }
  return actions[key];
}

export function listenForKeys() {
  document.addEventListener('keydown', (event) => {
    if (event.target instanceof HTMLInputElement) {
      if (event.key === 'Escape') event.target.blur();
      return;
    }
    // Some layouts type brackets with AltGr, which Windows reports as Control and Alt together.
    const isShortcut = event.metaKey || (event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph');
    const action = isShortcut ? undefined : actionOf(event.key);
    if (action) {
      event.preventDefault();
      action();
    }
  });
}
