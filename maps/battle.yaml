# Battle: two armies of 5,000 choose targets by line of sight, and shoot their cover away
gravity: [0, 0]
materials:
  dirt: {solid: false, transparent: true, destructible: false}
map: {image: battle.png, mask: battle-mask.png, palette: true}
bodies:
  - {at: [30, 54], grid: [50, 100], spacing: [8, 9], radius: 2.6, jitter: 1.3, density: 4, friction: 0, category: 1,
     color: ["ffb070", "ff5a4a"]}
  - {at: [1178, 54], grid: [50, 100], spacing: [8, 9], radius: 2.6, jitter: 1.3, density: 4, friction: 0, category: 2,
     color: ["4aa8ff", "a8e8ff"]}
armies:
  - {category: 1, enemies: 2, march: [45, 0], sight: 260, range: 200, reload: 90, frailty: 0.1, shot_color: "ffe080"}
  - {category: 2, enemies: 1, march: [-45, 0], sight: 260, range: 200, reload: 90, frailty: 0.1, shot_color: "e0fcff"}
actions:
  - {every: 1, craters: {radius: 2, debris: 0, push: 0}}
