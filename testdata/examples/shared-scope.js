// Leaks: every dashboard keeps the one before it.
//
// The closures made in one call share one environment. Nothing calls `wasEmpty`, but it mentions
// `previous`, so `previous` goes in that environment, and the dashboard's `title` method keeps it.
let dashboard = null;

function refresh() {
  const previous = dashboard;
  const wasEmpty = () => previous.samples.length === 0;
  dashboard = {
    samples: new Array(10_000).fill(0),
    title() { return 'Requests per second'; },
  };
}

setInterval(refresh, 1000);
