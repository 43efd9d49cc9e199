size: [128, 96]
gravity: [0, 400]
edges: open
seed: 7
sleep: false
step_seconds: 0.02
substeps: 2
materials:
  slime: {kind: liquid, density: 1.3, viscosity: 0.7, color: "55cc44", glow: 0.2, color_noise: 0.1}
  fuse: {kind: powder, heap_angle: 25, lifetime: 0.1, decays_into: fire, blast_radius: 5, hardness: 0.2}
  dirt: {friction: 1, restitution: 0.1, solid: true, transparent: false, destructible: true, user: true}
reactions:
  - {between: [slime, lava], into: [stone, smoke], chance: 0.5}
  - {between: [slime, any_destructible], into: [slime, air]}
map:
  image: map.png
  at: [-2, 60]
  alpha_threshold: 128
  air: "ff00ff"
  material: dirt
  mask: map.png
  colors: {"ff0000": steel}
  palette: true
paint:
  - {material: fuse, rect: [10, 5, 40, 20], fill: 0.5, only_air: true}
  - {material: slime, circle: [70, 40, 12], solid: false, transparent: true, destructible: false}
actions:
  - {step: 1, dig: {at: [30, 20], radius: 9}}
  - {every: 1, until: 2, paint: {material: lava, rect: [60, 25, 9, 9]}}
  - {step: 1, gravity: [10, -20]}
