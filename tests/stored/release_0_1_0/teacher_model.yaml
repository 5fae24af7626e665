# What every_key.yaml cannot hold.
cameras:
  - device: kitti
teacher:
  model: /usr/share/robot/detector.onnx
