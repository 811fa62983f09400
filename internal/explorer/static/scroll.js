// Paging or sorting loads a new page. This keeps the list that was being read in sight.

/**
 * Returns the fragment that leads to an element's card, or none if the page is not scrolled.
 * @param {Element} element
 */
function anchorOf(element) {
  const card = element.closest('.card[id]');
  return card && scrollY > 0 ? `#${card.id}` : '';
}

export function keepScrollWithinView() {
  document.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.matches('.pager a[href], th a')) target.hash = anchorOf(target);
  });
  document.addEventListener('submit', ({ target }) => {
    if (target instanceof HTMLFormElement && target.matches('.pager')) target.action = location.pathname + anchorOf(target);
  });
}
