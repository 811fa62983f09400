// The fix for shared-scope.js: clear the variable, so that the shared environment holds nothing.
let dashboard = null;

function refresh() {
  let previous = dashboard;
  const wasEmpty = () => previous.samples.length === 0;
  dashboard = {
    samples: new Array(10_000).fill(0),
    title() { return 'Requests per second'; },
  };
  previous = null;
}

setInterval(refresh, 1000);
