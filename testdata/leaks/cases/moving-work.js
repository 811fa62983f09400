'use strict';
// A rollout moves a fixed fleet from one release to the next, host by host.
let waitingHosts = Array.from({ length: 3000 }, (_, id) => ({ name: `host-${id}`, release: 1, labels: { rack: id % 40 } }));
let updatedHosts = [];

exports.step = function updateTwo() {
  for (const host of waitingHosts.splice(0, 2)) {
    host.release++;
    updatedHosts.push(host);
  }
  if (waitingHosts.length === 0) [waitingHosts, updatedHosts] = [updatedHosts, []];
};
