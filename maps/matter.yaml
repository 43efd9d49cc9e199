# Matter: bodies in sand and water, in six rooms
size: [1280, 720]
collapse: true
materials:
  wall: {color: "4a5572", color_noise: 0.04, destructible: false}
paint:
  - {material: wall, rect: [0, 350, 1280, 10]}
  - {material: wall, rect: [0, 710, 1280, 10]}
  - {material: wall, rect: [420, 0, 10, 720]}
  - {material: wall, rect: [850, 0, 10, 720]}
  # A funnel of sand over a walker
  - {material: wall, circle: [210, 60, 86]}
  - {material: air, circle: [210, 56, 84]}
  - {material: sand, circle: [210, 58, 84], only_air: true}
  - {material: air, rect: [120, 0, 180, 50]}
  # A bank of sand in the way of a boulder
  - {material: sand, rect: [640, 250, 210, 100]}
  # A cylinder that leads to a narrow pipe
  - {material: wall, rect: [900, 270, 320, 80]}
  - {material: wall, rect: [1170, 90, 50, 180]}
  - {material: air, rect: [900, 280, 310, 50]}
  - {material: air, rect: [1180, 90, 30, 190]}
  - {material: water, rect: [950, 280, 260, 50]}
  # A pool for a raft
  - {material: water, rect: [0, 590, 420, 120]}
  # The water in a drum
  - {material: water, circle: [640, 540, 66]}
  - {material: air, rect: [560, 460, 160, 85]}
  # A lake on a shelf
  - {material: stone, rect: [860, 510, 420, 12]}
  - {material: water, rect: [860, 420, 420, 90]}
bodies:
  # 0: the drum's hub; 1 to 24: its staves; 25 to 27: its paddles
  - {at: [640, 540], radius: 10, density: 200, category: 2, mask: 1, color: "ffa94d"}
  - &stave {at: [720, 540], radius: 13, density: 3, category: 2, mask: 1, color: "c8d4ec"}
  - {<<: *stave, at: [717.3, 560.7]}
  - {<<: *stave, at: [709.3, 580.0]}
  - {<<: *stave, at: [696.6, 596.6]}
  - {<<: *stave, at: [680.0, 609.3]}
  - {<<: *stave, at: [660.7, 617.3]}
  - {<<: *stave, at: [640.0, 620.0]}
  - {<<: *stave, at: [619.3, 617.3]}
  - {<<: *stave, at: [600.0, 609.3]}
  - {<<: *stave, at: [583.4, 596.6]}
  - {<<: *stave, at: [570.7, 580.0]}
  - {<<: *stave, at: [562.7, 560.7]}
  - {<<: *stave, at: [560.0, 540.0]}
  - {<<: *stave, at: [562.7, 519.3]}
  - {<<: *stave, at: [570.7, 500.0]}
  - {<<: *stave, at: [583.4, 483.4]}
  - {<<: *stave, at: [600.0, 470.7]}
  - {<<: *stave, at: [619.3, 462.7]}
  - {<<: *stave, at: [640.0, 460.0]}
  - {<<: *stave, at: [660.7, 462.7]}
  - {<<: *stave, at: [680.0, 470.7]}
  - {<<: *stave, at: [696.6, 483.4]}
  - {<<: *stave, at: [709.3, 500.0]}
  - {<<: *stave, at: [717.3, 519.3]}
  - {<<: *stave, at: [693.8, 570.8]}
  - {<<: *stave, at: [586.4, 571.2]}
  - {<<: *stave, at: [639.8, 478.0]}
  # 28: the raft's deck; 29 to 34: its floats; then its load
  - {at: [210, 566], box: [150, 6]}
  - {at: [147.5, 581], grid: [6, 1], spacing: [25, 0], radius: 12, density: 0.15, color: ["ff6b6b", "ffe066"]}
  - {at: [190, 470], box: [24, 24], color: "d09a58"}
  - {at: [240, 420], box: [16, 16], color: "a87038"}
  # The walker, the boulder, the piston, and balls on the lake
  - {at: [210, 340], radius: 10, type: walker, color: "ffffff"}
  - {at: [470, 310], radius: 30, density: 5, velocity: [520, -60], color: "9aa3b5"}
  - {at: [935, 305], box: [30, 50], type: kinematic, material: steel, color: "c8d4ec",
     route: {points: [[1035, 305], [935, 305]], speed: 30, mode: shuttle}}
  - {at: [900, 412], grid: [12, 1], spacing: [30, 0], radius: 5, density: 0.5, color: ["69db7c", "b197fc"]}
joints:
  - {kind: hinge, body: 0, speed: 1}
  - {kind: weld, body: 2, other: 1, count: 23}
  - {kind: weld, body: 1, other: 24}
  - {kind: weld, body: 25, other: 3}
  - {kind: weld, body: 26, other: 11}
  - {kind: weld, body: 27, other: 19}
  - {kind: weld, body: 25, other: 0, count: 3, fan: true}
  - {kind: weld, body: 29, other: 28, count: 6, fan: true}
actions:
  - {step: 30, paint: {material: air, circle: [210, 143, 7]}}
  - {step: 90, dig: {at: [1070, 516], radius: 14}}
