# A town square with the sensor in its middle: the scene that `lookout sim` plays when it is given none.
# Copy it to start one of your own; docs/simulator.md lists every key.
#
# x and y are in metres from the sensor. Every path is a loop, and those who share one keep their distance,
# so the scene runs for ever and nobody walks through anything.

sensor:
  model: vlp-16
  mount: {z_m: 1.0}

ground:
  patches:  # Pavements behind the parked cars.
    - {y_m: 20.75, length_m: 52, width_m: 2.5, height_m: 0.12}
    - {y_m: -20.75, length_m: 52, width_m: 2.5, height_m: 0.12}

objects:
  # An adult walks round the sensor, and a child follows half a lap behind.
  - shape: person
    path: [[4.5, -3.5], [4.5, 3.5], [-4.5, 3.5], [-4.5, -3.5]]
    speed_mps: 1.2
    loop: true
  - shape: person
    height_m: 1.25
    path: [[4.5, -3.5], [4.5, 3.5], [-4.5, 3.5], [-4.5, -3.5]]
    speed_mps: 1.2
    loop: true
    head_start_s: 13

  # Two walk a figure of eight, crossing each other's way.
  - shape: person
    height_m: 1.88
    path: [[7, 2], [11.5, 2], [7, -7], [11.5, -7]]
    loop: true
  - shape: person
    height_m: 1.62
    path: [[7, 2], [11.5, 2], [7, -7], [11.5, -7]]
    loop: true
    head_start_s: 7.5

  # One goes to and fro; a waypoint's third number is a wait in seconds.
  - shape: person
    path: [[-6, 6.5, 3], [6, 6.5, 2]]
    speed_mps: 1.1
    loop: true

  # A jogger.
  - shape: person
    path: [[-7, -2.5], [-7, 7.5], [-11.5, 7.5], [-11.5, -2.5]]
    speed_mps: 2.6
    loop: true

  # Two stand and talk.
  - {shape: person, x_m: 0.6, y_m: -6.2, heading_deg: -10}
  - {shape: person, x_m: 2.0, y_m: -6.5, heading_deg: 170, height_m: 1.66}

  # A cycle lane, and outside it a road that goes round the other way.
  - shape: cyclist
    path: [[-12.5, 10.5], [12.5, 10.5], [14.5, 8.5], [14.5, -8.5],
           [12.5, -10.5], [-12.5, -10.5], [-14.5, -8.5], [-14.5, 8.5]]
    speed_mps: 4
    loop: true
    head_start_s: 1.5
  - shape: car
    path: [[-14, -14], [14, -14], [18, -10], [18, 10], [14, 14], [-14, 14], [-18, 10], [-18, -10]]
    speed_mps: 6
    loop: true
    head_start_s: 1
  - shape: van
    path: [[-14, -14], [14, -14], [18, -10], [18, 10], [14, 14], [-14, 14], [-18, 10], [-18, -10]]
    speed_mps: 6
    loop: true
    head_start_s: 10

  # Parked.
  - {shape: car, x_m: -9, y_m: 18, heading_deg: 180}
  - {shape: car, x_m: 4, y_m: 18, heading_deg: 180, length_m: 3.9}
  - {shape: car, x_m: 9, y_m: -18, length_m: 4.7, height_m: 1.7}
  - {shape: truck, x_m: -7, y_m: -17.8}

  # Street furniture and plants.
  - {shape: pole, x_m: 5.8, y_m: 4.8}
  - {shape: pole, x_m: -5.8, y_m: -4.8}
  - {shape: pole, x_m: 0, y_m: 8.8}
  - {shape: sign, x_m: 5, y_m: -8.8, heading_deg: 120}
  - {shape: box, x_m: -2.5, y_m: -8.5, length_m: 1.8, width_m: 0.5, height_m: 0.5}  # A bench.
  - {shape: tree, x_m: 10.5, y_m: 6.5}
  - {shape: tree, x_m: -10.5, y_m: -6.5}
  - {shape: tree, x_m: 23, y_m: -12}
  - {shape: bush, x_m: -22.5, y_m: 9}
  - {shape: bush, x_m: 22.5, y_m: 8, length_m: 1.2, width_m: 5}

  # House fronts, with a street leading off to the east.
  - {shape: wall, from: [-26, 22], to: [26, 22], height_m: 9}
  - {shape: wall, from: [-26, -22], to: [26, -22], height_m: 7}
  - {shape: wall, from: [-26.2, -22], to: [-26.2, 22], height_m: 8}
  - {shape: wall, from: [26.2, 4], to: [26.2, 22], height_m: 6}
  - {shape: wall, from: [26.2, -22], to: [26.2, -4], height_m: 6}
