# Nothing moves, so a short capture can be played in a loop.
objects:
  - {shape: box, x_m: 4, y_m: 0}
