// The scripts in testdata pass on Node too, which is where their expected values come from.
function same(got, want) {
  const show = (v) => JSON.stringify(v, (_, x) =>
    x === undefined || typeof x === 'bigint' || typeof x === 'number' && (!isFinite(x) || Object.is(x, -0)) ? `<${Object.is(x, -0) ? '-0' : x}>` : x);
  if (show(got) !== show(want)) throw new Error(`got ${show(got)}, want ${show(want)}`);
}

function throws(type, f) {
  try { f(); } catch (e) { return same(e.constructor.name, type.name); }
  throw new Error(`no ${type.name} was thrown`);
}
