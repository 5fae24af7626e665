# Lookout works with this file as it is. Edit the five numbered settings, then `systemctl restart lookoutd`.
# Every key is described in /usr/share/doc/lookout/configuration.md.
# The vehicle frame has x forward, y left and z up, from a point on the ground.

lidars:
  # 1. Where the sensor is.
  - mount: {x_m: 0, y_m: 0, z_m: 0, yaw_deg: 0}

vehicle:
  # 2. The vehicle's own parts that the sensor sees.
  # body: [{x_m: [-0.6, 0.4], y_m: [-0.3, 0.3], z_m: [0, 0.9]}]
  # 3. The height that it needs to pass under something, if above 2.2 m.
  # headroom_m: 3.0

# 4. Its motion: lidar, external if you send odometry, or fixed if the sensor never moves.
motion: {source: lidar}

# 5. The areas that the controller asks about. What the sensor cannot see of them is unknown until
# `lookout confirm`, or with `starts_clear: true` under `vehicle`.
# zones: [{name: stop, polygon_m: [[1, -0.5], [2, -0.5], [2, 0.5], [1, 0.5]]}]
