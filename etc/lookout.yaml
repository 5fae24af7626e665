# Lookout's configuration: lookoutd --config lookout.yaml
# Every key may be left out, and shows its default here. docs/configuration.md has the details.

lidars:
  - listen: 0.0.0.0:2368  # Where its UDP packets arrive. Only 0.0.0.0 hears broadcasts.
    # sender: 192.168.1.201  # The sensor's address, if several share the port. Else the first that sends.
    # position_port: 8308 # Where its position packets arrive. Not opened without it.
    model: auto           # Recognised from the packets; or name it, as in vlp-16 or hdl-32e.
    # calibration: unit.xml  # ROS YAML or VeloView XML. Only an HDL-64E needs one.
    mount:                # Its place in the vehicle frame: x forward, y left, z up.
      x_m: 0
      y_m: 0
      z_m: 0
      roll_deg: 0         # 180 is upside down.
      pitch_deg: 0        # Positive looks down.
      yaw_deg: 0          # Positive looks left.
    field_of_view_deg: [0, 360]  # As set on the sensor, if you have cropped it there.
    min_range_m: 0.1      # Returns outside these ranges are ignored.
    max_range_m: 300

# cameras:                # They help to tell smoke. See docs/camera.md.
#   - device: /dev/v4l/by-id/usb-Front_Camera-video-index0
#     calibration: front.yaml   # ROS camera_info YAML, or KITTI's.
#     mount: {x_m: 0.4, z_m: 1.2}  # As a lidar's. With no rotation it looks along x.
#     smoke_model: front.model  # Else the built-in one.

# teacher:                # A detector in the cameras' pictures. See docs/teacher.md.
#   model: yolo-fastest-1.1-xl.weights
#   rate_hz: 2

# vehicle:
#   headroom_m: 2.2       # It passes under what hangs higher above the ground. Set this if it is taller.
#   step_m: 0.08          # The highest step, up or down, that it can drive over.
#   starts_clear: false   # True vouches that what the lidars cannot see is empty at the start. Else: lookout confirm.
#   body:                 # Its own parts that a lidar sees. Returns from inside are ignored.
#     - {x_m: [-0.6, 0.4], y_m: [-0.3, 0.3], z_m: [0, 0.9]}

motion:
  source: lidar           # Its own odometry; or external, or fixed if the sensor never moves.
  endpoint: tcp://127.0.0.1:7401  # Where external odometry is taken.

tracking:
  association: gnn        # Or jpda.

recording:
  # folder: /var/lib/lookout/recordings  # Nothing is recorded without it.
  max_mb: 4000            # Past this, the folder's oldest recordings are deleted.

publish:
  endpoint: tcp://127.0.0.1:7400  # Or ipc://PATH. Any other address needs keys.
  rate_hz: 50                     # From 5 to 200.

# keys:                   # For endpoints that other computers can reach; see `lookout keys new`.
#   secret: robot.key_secret
#   peers: [laptop.key]
#   confirmers: [pendant.key]  # Who may use confirm.endpoint.

# confirm:                # Only for `lookout confirm` from other computers.
#   endpoint: tcp://0.0.0.0:7404

# What is learned is kept here; see `lookout model`.
# state_dir: /var/lib/lookout

learning:
  enabled: true           # Without, the stored model is still used.
  method: forest          # Or svm.

# See docs/service.md for these.
# real_time: {priority: 10, cpus: [2, 3]}
# black_box: {seconds: 10, max_mb: 200, images: false}
# metrics: {listen: 127.0.0.1:9740}
