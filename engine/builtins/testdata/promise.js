const later = (v) => new Promise((resolve) => Promise.resolve().then(() => resolve({ v })));
(async () => {
  same(await Promise.all([later(1), 2]), [{ v: 1 }, 2]);
  same(await Promise.allSettled([later(1), Promise.reject(2)]), [{ status: 'fulfilled', value: { v: 1 } }, { status: 'rejected', reason: 2 }]);
  same(await Promise.any([Promise.reject(1), Promise.reject(2)]).catch((e) => e.errors), [1, 2]);
  same(await Promise.race([later(1), 2]).finally(() => later(3)), 2);
  same(await new Promise(() => { throw [1]; }).catch((e) => e), [1]);
})();
