# What scripts/demo shows: a robot drives round a promenade beside a road, and smoke rises now and then.
# Every path is a loop, and none crosses another's lane, so it runs for ever and nothing collides.

sensor: {model: hdl-32e, mount: {z_m: 1.2}}
vehicle:
  path: [[0, 0], [12, 0], [12, -7], [-12, -7], [-12, 0]]
  speed_mps: 1.2
  loop: true

air:
  plumes:
    - {x_m: 17, y_m: -2.5, width_m: 4, height_m: 3.5, visibility_m: 2.5, appear_s: 3, vanish_s: 15}
    - {x_m: 17, y_m: -2.5, width_m: 4, height_m: 3.5, visibility_m: 2.5, appear_s: 55, vanish_s: 67}
    - {x_m: 17, y_m: -2.5, width_m: 4, height_m: 3.5, visibility_m: 2.5, appear_s: 160, vanish_s: 172}
    - {x_m: 17, y_m: -2.5, width_m: 4, height_m: 3.5, visibility_m: 2.5, appear_s: 315, vanish_s: 327}

ground:
  patches:
    - {y_m: 16.5, length_m: 70, width_m: 3, height_m: 0.12}

objects:
  # Walkers pass the robot on either side, close enough to enter its outer zone.
  - {shape: person, path: [[13.4, 1.4], [-13.4, 1.4], [-13.4, -8.4], [13.4, -8.4]], loop: true, head_start_s: 1}
  - {shape: person, height_m: 1.62, path: [[13.4, 1.4], [-13.4, 1.4], [-13.4, -8.4], [13.4, -8.4]], loop: true, head_start_s: 19}
  - {shape: person, height_m: 1.88, path: [[13.4, 1.4], [-13.4, 1.4], [-13.4, -8.4], [13.4, -8.4]], loop: true, head_start_s: 39}
  - {shape: person, path: [[10, -2, 2], [-9, -2, 2]], speed_mps: 1.1, loop: true}
  - {shape: person, height_m: 1.25, path: [[-2, -5, 1], [10, -5, 2]], speed_mps: 1.3, loop: true}
  - {shape: person, path: [[-16, 3.2], [24, 3.2]], speed_mps: 2.6, loop: true, head_start_s: 2}
  - {shape: person, path: [[-8, -11, 3], [16, -11, 3]], loop: true, head_start_s: 6}
  - {shape: person, x_m: 5.5, y_m: -3.5, heading_deg: 10}
  - {shape: person, x_m: 6.9, y_m: -3.4, heading_deg: 190, height_m: 1.66}

  - {shape: cyclist, path: [[-26, 5], [26, 5], [26, 13.6], [-26, 13.6]], speed_mps: 4, loop: true, head_start_s: 2}
  - {shape: car, path: [[-22, 7.5], [22, 7.5], [22, 11.3], [-22, 11.3]], speed_mps: 5, loop: true, head_start_s: 16}
  - {shape: van, path: [[-22, 7.5], [22, 7.5], [22, 11.3], [-22, 11.3]], speed_mps: 5, loop: true, head_start_s: 3}
  - {shape: car, x_m: 22, y_m: -9, heading_deg: 80}
  - {shape: car, x_m: -19, y_m: -6, heading_deg: 95, length_m: 3.9}

  - {shape: tree, x_m: 1, y_m: -3.5}
  - {shape: tree, x_m: -7, y_m: -3.5}
  - {shape: tree, x_m: 25, y_m: -2}
  - {shape: box, x_m: -3, y_m: -3.5, length_m: 1.8, width_m: 0.5, height_m: 0.5}  # A bench.
  - {shape: pole, x_m: 9, y_m: 2.3}
  - {shape: pole, x_m: -4, y_m: 2.3}
  - {shape: pole, x_m: 3, y_m: -9.6}
  - {shape: sign, x_m: 15.5, y_m: 2.2}
  - {shape: bush, x_m: 6, y_m: -13, length_m: 7, width_m: 1.2}

  - {shape: wall, from: [-32, 18], to: [32, 18], height_m: 9}
  - {shape: wall, from: [-32, -15], to: [-3, -15], height_m: 7}
  - {shape: wall, from: [1, -15], to: [32, -15], height_m: 7}
  - {shape: wall, from: [32, -15], to: [32, 18], height_m: 8}
  - {shape: wall, from: [-32, -15], to: [-32, 18], height_m: 6}
