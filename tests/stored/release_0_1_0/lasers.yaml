num_lasers: 16
distance_resolution: 0.002
lasers:
  - {laser_id: 0, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.261799}
  - {laser_id: 1, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.017453}
  - {laser_id: 2, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.226893}
  - {laser_id: 3, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.052360}
  - {laser_id: 4, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.191986}
  - {laser_id: 5, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.087266}
  - {laser_id: 6, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.157080}
  - {laser_id: 7, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.122173}
  - {laser_id: 8, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.122173}
  - {laser_id: 9, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.157080}
  - {laser_id: 10, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.087266}
  - {laser_id: 11, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.191986}
  - {laser_id: 12, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.052360}
  - {laser_id: 13, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.226893}
  - {laser_id: 14, dist_correction: 0.03, rot_correction: 0, vert_correction: -0.017453}
  - {laser_id: 15, dist_correction: 0.03, rot_correction: 0, vert_correction: 0.261799}
