// Every view works as plain HTML. These modules add what a page cannot do by itself.
import { showWaiting } from './busy.js';
import { listenForKeys } from './keys.js';
import { keepScrollWithinView } from './scroll.js';
import { switchTheme } from './theme.js';
import { listenForOpening } from './tree.js';

showWaiting();
listenForKeys();
listenForOpening();
keepScrollWithinView();
document.getElementById('theme')?.addEventListener('click', switchTheme);
