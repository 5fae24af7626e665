# The zones that the example controllers ask for, ahead of a vehicle 0.8 m wide.
zones:
  - name: stop
    polygon_m: [[0.5, -0.6], [2, -0.6], [2, 0.6], [0.5, 0.6]]
  - name: slow
    polygon_m: [[0.5, -1.2], [5, -1.2], [5, 1.2], [0.5, 1.2]]
