size: [128, 96]
particle_size: 2
settle: true
splash: true
splash_budget: 100
particle_limit: 1000
paint:
  - {material: dirt, rect: [0, 80, 128, 16]}
bodies:
  - {at: [20, 20], radius: 4, velocity: [5, 0], spin: 1, angle: 1, density: 1, friction: 0.6, restitution: 0.2}
  - {at: [40, 60], grid: [2, 2], spacing: [7, 7], color: "e05a47", damping: 1, spin_damping: 1}
  - {at: [90, 70], type: kinematic, category: 2, mask: 0xffffffff, rolling_resistance: 0.1, gravity_scale: 2}
  - {at: [99, 20], type: static}
particles:
  - {material: water, rect: [30, 60, 30, 20]}
actions:
  - {step: 0, explode: {at: [70, 80], radius: 8, debris: 1.0}}
  - {step: 0, force: {body: 0, linear: [9, 9], angular: 3}}
  - {step: 1, impulse: {body: 1, linear: [9, 9], angular: 3}}
  - {step: 1, launch: {body: 2, velocity: [0, -90], spin: 2}}
  - {step: 1, move: {body: 3, to: [64, 64]}}
  - {step: 2, remove: {body: 0}}
