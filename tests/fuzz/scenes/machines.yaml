size: [128, 96]
cave: {sky: 70, scale: 0.2, lake_depth: 5}
bodies:
  - {at: [10, 10], grid: [3, 1], spacing: [9, 0], jitter: 1, shrink: 0.2, color: [ff0000, 0000ff], reports: [hits, end]}
  - {at: [60, 40], type: walker, category: 2, gait: {step_height: 3, slope_limit: 40, acceleration: 900}}
  - {at: [90, 20], type: kinematic, route: {points: [[90, 40], [110, 20]], speed: 30, mode: shuttle}}
  - {at: [60, 40], type: static, sensor: true}
  - {at: [60, 30], radius: 1, type: projectile, velocity: [0, 3000], shooter: 3, lifetime: 1}
joints:
  - {body: 0, other: 1, count: 2, fan: false, offset: [1, 0], other_offset: [0, 1], break_force: 900}
  - {kind: spring, body: 2, anchor: [40, 0], length: 9, hertz: 3, damping_ratio: 1}
  - {kind: motor, body: 0, speed: 2, torque: 500}
emitters:
  - {material: oil, at: [100, 50], velocity: [0, 120], width: 4, until: 5}
drains:
  - {rect: [90, 60, 20, 4]}
armies:
  - {category: 1, enemies: 2, sight: 99, range: 90, stops: [opaque], march: [9, 0], reload: 1, frailty: 0.5}
actions:
  - {every: 1, craters: {radius: 4, debris: 0.5, power: 1, speed: 2, push: 1}}
  - {step: 1, remove_islands: {rect: [0, 0, 128, 96], size: 9}}
  - {step: 1, pour: {material: sand, rect: [20, 40, 6, 6], velocity: [9, 0]}}
  - {step: 1, lift: {rect: [0, 80, 9, 9], velocity: [0, -90]}}
  - {step: 1, push: {at: [20, 40], radius: 9, velocity: [5, 5]}}
  - {step: 1, spawn: {at: [5, 50], radius: 2}}
