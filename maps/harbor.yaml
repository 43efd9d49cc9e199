# Harbour: a tower, a bridge, a boat and a car to wreck
map: {image: harbor.png, mask: harbor-mask.png, palette: true}
collapse: true
substeps: 8
bodies:
  # 0 to 2: the car
  - {at: [190, 350], shape: {image: car.png, mask: car-mask.png, palette: true}}
  - {at: [168, 369], grid: [2, 1], spacing: [44, 0], radius: 10, friction: 1.5, color: "6b7486"}
  # 3 to 14: the planks of the bridge
  - {at: [475, 384], grid: [12, 1], spacing: [30, 0], box: [29, 7]}
  # The boat and its cargo
  - {at: [640, 452], shape: {image: boat.png, mask: boat-mask.png, palette: true}}
  - {at: [606, 474], grid: [2, 1], spacing: [15, 0], box: [14, 14], color: "d09a58"}
  - {at: [660, 474], grid: [2, 1], spacing: [15, 0], box: [14, 14], color: "d09a58"}
  # A stack of crates
  - {at: [1000, 369], grid: [4, 1], spacing: [24, 0], box: [22, 22], color: ["d09a58", "a87038"]}
  - {at: [1012, 347], grid: [3, 1], spacing: [24, 0], box: [22, 22], color: ["a87038", "d09a58"]}
  - {at: [1024, 325], grid: [2, 1], spacing: [24, 0], box: [22, 22], color: ["d09a58", "a87038"]}
  - {at: [1036, 303], box: [22, 22], color: "b88448"}
joints:
  - {kind: wheel, body: 1, other: 0, count: 2, fan: true, hertz: 3, speed: 9, torque: 4000000, break_force: 30000000}
  - {kind: hinge, body: 3, at: [459, 384], needs_terrain: true, break_force: 40000000}
  - {kind: hinge, body: 3, other: 4, offset: [15, 0], count: 11, break_force: 40000000}
  - {kind: hinge, body: 14, at: [820, 384], needs_terrain: true, break_force: 40000000}
actions:
  - {step: 210, explode: {at: [896, 346], radius: 42, power: 1, debris: 0.2, push: 0}}
