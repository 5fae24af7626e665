# Every key of release 0.1.0's manual, at a value that is not its default. `teacher.model` cannot stand beside
# `teacher.external`, and is in teacher_model.yaml.
lidars:
  - listen: 127.0.0.1:2370
    model: vlp-16
    calibration: lasers.yaml
    sender: 192.168.1.201
    position_port: 8309
    mount: {x_m: 0.8, y_m: -0.1, z_m: 1.6, roll_deg: 1, pitch_deg: 5, yaw_deg: -90}
    min_range_m: 0.4
    max_range_m: 80
    field_of_view_deg: [270, 120]
  - {listen: 127.0.0.1:2370, sender: 192.168.1.202, model: hdl-32e}
cameras:
  - device: /dev/v4l/by-id/front
    calibration: camera_info.yaml
    mount: {x_m: 0.2, y_m: 0.3, z_m: 0.9, roll_deg: -2, pitch_deg: 10, yaw_deg: 30}
    smoke_model: smoke.model
teacher:
  external: true
  endpoint: tcp://127.0.0.1:7502
  frames_endpoint: tcp://127.0.0.1:7504
  rate_hz: 4
vehicle:
  headroom_m: 2.6
  body:
    - {x_m: [-0.6, 0.4], y_m: [-0.3, 0.35], z_m: [0.05, 0.9]}
motion:
  source: external
  endpoint: tcp://127.0.0.1:7501
tracking:
  association: jpda
recording:
  folder: /var/lib/robot/recordings
  max_mb: 500
zones:
  - name: stop
    polygon_m: [[1, -0.5], [2, -0.75], [2.5, 0.5]]
    height_m: [0.1, 1.8]
    object_height_m: 0.5
publish:
  endpoint: tcp://127.0.0.1:7500
  rate_hz: 25
  stream_port: 7505
  images: true
keys:
  secret: /etc/robot/daemon.key_secret
  peers: [/etc/robot/planner.key, /etc/robot/desk.key]
real_time:
  priority: 20
  cpus: [2, 3]
black_box:
  seconds: 30
  folder: /var/lib/robot/black-box
  max_mb: 300
  images: true
metrics:
  listen: 127.0.0.1:9740
state_dir: state
learning:
  enabled: false
  method: svm
