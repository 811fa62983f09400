'use strict';
// A renderer draws into a back scene and then shows it.
let front = { sprites: [], depth: new Float32Array(4096) };
let back = { sprites: [], depth: new Float32Array(4096) };
let frame = 0;

exports.step = function draw() {
  back.sprites.length = 0;
  const count = 200 + (++frame % 160);
  for (let i = 0; i < count; i++) back.sprites.push({ x: i * 1.5, y: frame, previous: front.sprites[i]?.x });
  back.depth.fill(frame);
  [front, back] = [back, front];
};
