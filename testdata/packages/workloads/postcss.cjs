// Parses a style sheet, rewrites its units and prefixes, and prints it.
const postcss = require('postcss');
const { pick, random, repeat, times } = require('../work.cjs');

const sheet = times(250, (i) => `
/* card ${i} */
@media (min-width: ${400 + random(800)}px) {
  .card-${i} > a:hover, #item-${i}[data-kind="${pick(['a', 'b'])}"]::before {
    margin: ${random(32)}px ${random(32)}px; color: rgb(${random(255)} 0 0 / 50%) !important;
    user-select: none; background: url("img/${i}.png") no-repeat;
  }
}`).join('');

repeat(6, () => {
  const root = postcss.parse(sheet);
  root.walkComments((comment) => comment.remove());
  root.walkDecls((declaration) => {
    declaration.value = declaration.value.replace(/(\d+)px/g, (_, pixels) => `${pixels / 16}rem`);
    if (declaration.prop === 'user-select') declaration.cloneBefore({ prop: '-webkit-user-select' });
  });
  return root.toString();
});
