# Works: a slick on fire, a fuse to a powder store, poison gas, a garden and snow
size: [640, 360]
collapse: true
wind: [12, 0]
presets: all
paint:
  - {material: dirt, rect: [0, 250, 640, 110]}
  - {material: stone, rect: [0, 330, 640, 30]}
  # A pond with oil on it, and a jetty
  - {material: air, circle: [130, 190, 130]}
  - {material: water, rect: [0, 268, 260, 60], only_air: true}
  - {material: oil, rect: [0, 258, 260, 10], only_air: true}
  - {material: wood, rect: [190, 238, 80, 4]}
  - {material: wood, rect: [200, 242, 4, 56]}
  - {material: wood, rect: [262, 242, 4, 8]}
  # The store, with icicles under its eaves
  - {material: stone, rect: [340, 196, 110, 54]}
  - {material: air, rect: [345, 196, 100, 54]}
  - {material: wood, rect: [322, 190, 146, 6]}
  - {material: gunpowder, rect: [365, 228, 60, 22]}
  - {material: icicle, rect: [323, 196, 15, 1], fill: 0.4}
  - {material: icicle, rect: [452, 196, 15, 1], fill: 0.4}
  - {material: fuse, rect: [270, 240, 2, 10]}
  - {material: fuse, rect: [270, 248, 100, 2]}
  # A cellar of poison gas over a seam of coal, and a garden
  - {material: coal, rect: [470, 306, 150, 14]}
  - {material: air, rect: [490, 270, 110, 36]}
  - {material: poison_gas, rect: [490, 284, 110, 22], fill: 0.6}
  - {material: seed, rect: [540, 240, 90, 1], fill: 0.3}
bodies:
  - {at: [476, 241], grid: [3, 1], spacing: [18, 0], box: [16, 16], color: ["d09a58", "a87038"]}
  - {at: [485, 224], grid: [2, 1], spacing: [18, 0], box: [16, 16], color: ["a87038", "d09a58"]}
  - {at: [110, 300], grid: [2, 1], spacing: [24, 0], radius: 8, density: 3, color: ["ffe066", "ff6b6b"]}
actions:
  - {step: 20, paint: {material: fire, circle: [70, 255, 4]}}
  - {every: 2, until: 900, paint: {material: snow, rect: [420, 0, 200, 1], fill: 0.01}}
