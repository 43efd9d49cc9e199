# Battle: two armies of 5,000 choose targets by line of sight, and shoot their cover away
gravity: [0, 0]
materials:
  dirt: {solid: false, transparent: true, destructible: false}
map: {image: battle.png, mask: battle-mask.png, palette: true, air: none}
bodies:
  - {at: [110, 38], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 1,
     friction: 0, color: ["ffb070", "ff5a4a"]}
  - {at: [40, 234], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 1,
     friction: 0, color: ["ffb070", "ff5a4a"]}
  - {at: [170, 430], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 1,
     friction: 0, color: ["ffb070", "ff5a4a"]}
  - {at: [40, 626], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 1,
     friction: 0, color: ["ffb070", "ff5a4a"]}
  - {at: [110, 822], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 1,
     friction: 0, color: ["ffb070", "ff5a4a"]}
  - {at: [1217, 38], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 2,
     friction: 0, color: ["4aa8ff", "a8e8ff"]}
  - {at: [1107, 234], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 2,
     friction: 0, color: ["4aa8ff", "a8e8ff"]}
  - {at: [1197, 430], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 2,
     friction: 0, color: ["4aa8ff", "a8e8ff"]}
  - {at: [1107, 626], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 2,
     friction: 0, color: ["4aa8ff", "a8e8ff"]}
  - {at: [1217, 822], grid: [50, 20], spacing: [7, 7], radius: 2.6, jitter: 0.8, density: 8, category: 2,
     friction: 0, color: ["4aa8ff", "a8e8ff"]}
armies:
  - {category: 1, enemies: 2, march: [36, 0], sight: 480, range: 420, reload: 90, frailty: 0.08,
     scatter: 0.1, shot_color: "ffe080"}
  - {category: 2, enemies: 1, march: [-36, 0], sight: 480, range: 420, reload: 90, frailty: 0.08,
     scatter: 0.1, shot_color: "e0fcff"}
actions:
  - {every: 1, craters: {radius: 2, debris: 0, push: 0}}
