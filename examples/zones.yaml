# The zones that the example controllers ask for, ahead of a vehicle 0.8 m wide. They begin where a VLP-16 that
# is 1 m up sees a toddler; `lookout check` says whether yours does.
zones:
  - name: stop
    polygon_m: [[1, -0.6], [2, -0.6], [2, 0.6], [1, 0.6]]
  - name: slow
    polygon_m: [[1, -1.2], [5, -1.2], [5, 1.2], [1, 1.2]]
