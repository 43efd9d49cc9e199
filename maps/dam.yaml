# Dam: a blast takes the foot of the wall, which topples, and the lake bursts out
map: {image: dam.png, mask: dam-mask.png, palette: true}
collapse: true
bodies:
  # 0 to 39 are lanterns, strung from the dam across the valley.
  - {at: [484, 104], grid: [40, 1], spacing: [20, 0], radius: 4.5, density: 0.5, damping: 1,
     color: ["ffe066", "ff6b6b", "b197fc", "38d9d9", "69db7c", "ffe066"]}
  - {at: [740, 400], grid: [22, 11], spacing: [10, 10], radius: 4.6, shrink: 0.3, jitter: 0.4, density: 0.4,
     color: ["ff5a6b", "ff9a3d", "ffe066", "69db7c"]}
joints:
  - {kind: rope, body: 0, anchor: [462, 106], needs_terrain: true}
  - {kind: rope, body: 0, other: 1, count: 39}
  - {kind: rope, body: 39, anchor: [1280, 104], length: 26}
actions:
  - {step: 60, explode: {at: [480, 330], radius: 54, debris: 0.3}}
  - {step: 130, paint: {material: ember, circle: [1236, 290, 6]}}
