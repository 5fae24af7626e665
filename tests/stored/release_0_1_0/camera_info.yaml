image_width: 320
image_height: 240
camera_name: simulated
camera_matrix: {rows: 3, cols: 3, data: [228.50368, 0, 159.5, 0, 228.50368, 119.5, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [0, 0, 0, 0, 0]}
rectification_matrix: {rows: 3, cols: 3, data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}
projection_matrix: {rows: 3, cols: 4, data: [228.50368, 0, 159.5, 0, 0, 228.50368, 119.5, 0, 0, 0, 1, 0]}
