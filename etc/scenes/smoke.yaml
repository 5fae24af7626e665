# A robot stands in a yard. After 3 s smoke forms 8 m ahead, drifts over the robot and blows away; a person
# in dark clothes stands in its way, and another walks behind it.
#
#   lookout sim etc/scenes/smoke.yaml --seconds 30 --output smoke.pcap --images smoke-images

sensor: {model: vlp-16, mount: {z_m: 1.5}}
camera: {width_px: 640, height_px: 480, view_deg: 80, mount: {x_m: 0.1, z_m: 1.4}}

air:
  plumes:
    - {x_m: 9, y_m: 0.5, vx_mps: -0.6, width_m: 6, height_m: 4.5, visibility_m: 2, appear_s: 3, vanish_s: 24}

objects:
  - {shape: person, x_m: 4.5, y_m: -1, heading_deg: 180, reflectivity: 0.05}
  - {shape: person, path: [[12, -6, 1], [12, 6, 1]], loop: true}
  - {shape: box, x_m: 7, y_m: 4}
  - {shape: van, x_m: 14, y_m: -9, heading_deg: 20}
  - {shape: car, x_m: -8, y_m: 6, heading_deg: 90}
  - {shape: tree, x_m: 15, y_m: 8}
  - {shape: bush, x_m: 16, y_m: -3}
  - {shape: pole, x_m: 6, y_m: -4.5}
  - {shape: wall, from: [18, -14], to: [18, 14], height_m: 6}
  - {shape: wall, from: [-14, 14], to: [18, 14], height_m: 4, blank: true}
  - {shape: wall, from: [-14, -14], to: [18, -14], height_m: 4}
  - {shape: wall, from: [-14, -14], to: [-14, 14]}
