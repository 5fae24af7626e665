# What scripts/demo --pilot shows: the pilot drives 14 m through a hall, among people who ignore the robot.

sensor: {model: vlp-16, mount: {z_m: 0.6}}

objects:
  - {shape: person, path: [[2.2, -5.5, 1], [2.2, 5.5, 1]], speed_mps: 1.1, loop: true, head_start_s: 3}
  - {shape: person, height_m: 1.3, path: [[6, 5.5, 1], [6, -5.5, 1]], speed_mps: 0.9, loop: true}
  - {shape: person, path: [[7, -5.5, 2], [7, 5.5, 1]], loop: true}
  - {shape: person, path: [[11.5, 5.5, 1], [11.5, -5.5, 1]], speed_mps: 1.2, loop: true, head_start_s: 12}
  - {shape: person, x_m: 9, y_m: 3}

  - {shape: box, x_m: 4.2, y_m: 0.2, length_m: 0.8, width_m: 1.6, height_m: 0.9}
  - {shape: box, x_m: 9.3, y_m: -1.2, length_m: 1.2, width_m: 0.8, height_m: 0.35}
  - {shape: pole, x_m: 4.2, y_m: -4}
  - {shape: pole, x_m: 9.3, y_m: 5}

  - {shape: wall, from: [-4, -7], to: [17, -7]}
  - {shape: wall, from: [17, -7], to: [17, 7]}
  - {shape: wall, from: [17, 7], to: [-4, 7]}
  - {shape: wall, from: [-4, 7], to: [-4, -7]}
