'use strict';
// A game spawns and retires particles, and notes a callback for each wave.
const world = { particles: [], deathWatchers: [] };
let frame = 0;

exports.step = function advance() {
  const wave = { frame: ++frame, survivors: 0 };
  world.deathWatchers.push(() => wave.survivors--);
  const count = 120 + Math.round(80 * Math.sin(frame / 9));
  for (let i = 0; i < count; i++) {
    const position = { x: i, y: frame };
    world.particles.push({ position, until: frame + 1 + (i % 40), move: () => position.x++ });
  }
  world.particles = world.particles.filter((particle) => particle.until > frame);
};
