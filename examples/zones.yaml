# The zones that the example controllers ask for, around a vehicle 0.8 m wide. A VLP-16 that is 1 m up sees a lying
# person only from 3 m, so they are unknown until somebody vouches for what is nearer.
vehicle:
  starts_clear: true  # Only if that is so at every start. Else leave it out, look, and run `lookout confirm`.
zones:
  - name: stop
    polygon_m: [[1, -0.6], [2, -0.6], [2, 0.6], [1, 0.6]]
  - name: slow
    polygon_m: [[1, -1.2], [5, -1.2], [5, 1.2], [1, 1.2]]
  - name: back
    polygon_m: [[-1.5, -0.6], [-0.5, -0.6], [-0.5, 0.6], [-1.5, 0.6]]
