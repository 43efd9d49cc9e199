# Ball pit: 50,000 balls, stirred by two paddles on routes
size: [1920, 1200]
collapse: true
gravity: [0, 150]
materials:
  basin: {color: "39425c", color_noise: 0.04, destructible: false}
  lining: {color: "8fa3c8", color_noise: 0, destructible: false}
paint:
  - {material: basin, rect: [0, 800, 1920, 400]}
  - {material: lining, circle: [960, -390, 1570]}
  - {material: air, circle: [960, -390, 1560]}
  - {material: air, rect: [0, 0, 1920, 800]}
bodies:
  - {at: [62, 10], grid: [400, 125], spacing: [4.5, 4.6], radius: 2.1, shrink: 0.2, jitter: 0.2, friction: 0.05,
     color: ["ff5a6b", "ff9a3d", "ffe066", "69db7c", "38d9d9", "5c8cff", "b080ff", "ff80c8"]}
  - {at: [260, 680], grid: [8, 1], spacing: [200, 0], radius: 26, type: static, color: "c8d4ec"}
  - {at: [500, 760], radius: 56, type: kinematic, color: "f1f3f5",
     route: {points: [[560, 960], [860, 1070], [860, 780], [500, 770]], speed: 120, mode: loop}}
  - {at: [1420, 760], radius: 56, type: kinematic, color: "f1f3f5",
     route: {points: [[1360, 960], [1060, 1070], [1060, 780], [1420, 770]], speed: 120, mode: loop}}
