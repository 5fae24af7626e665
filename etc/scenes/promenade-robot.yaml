# The configuration of the robot in promenade.yaml.

lidars:
  - mount: {z_m: 1.2}

vehicle:
  starts_clear: true
  body:
    - {x_m: [-0.55, 0.55], y_m: [-0.35, 0.35], z_m: [0, 0.7]}

zones:
  - name: stop
    polygon_m: [[0.8, -0.55], [2.2, -0.55], [2.2, 0.55], [0.8, 0.55]]
  - name: slow
    polygon_m: [[0.8, -0.9], [4.5, -1.4], [4.5, 1.4], [0.8, 0.9]]
