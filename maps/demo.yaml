# Mine: balls, sand and water fall through caves and galleries
map: {image: mine.png, mask: mine-mask.png, palette: true}
bodies:
  # Each stripe is two grids of unlike sizes, set a little apart, so that the balls cannot lock in a lattice.
  - {at: [409, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "ff6b6b"}
  - {at: [411, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "ff6b6b"}
  - {at: [451, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "ff8e53"}
  - {at: [453, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "ff8e53"}
  - {at: [493, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "ffb84d"}
  - {at: [495, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "ffb84d"}
  - {at: [535, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "ffe066"}
  - {at: [537, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "ffe066"}
  - {at: [577, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "a9e34b"}
  - {at: [579, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "a9e34b"}
  - {at: [619, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "69db7c"}
  - {at: [621, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "69db7c"}
  - {at: [661, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "38d9b9"}
  - {at: [663, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "38d9b9"}
  - {at: [703, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "4dc4f0"}
  - {at: [705, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "4dc4f0"}
  - {at: [745, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "748ffc"}
  - {at: [747, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "748ffc"}
  - {at: [787, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "b197fc"}
  - {at: [789, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "b197fc"}
  - {at: [829, 8], grid: [7, 14], spacing: [6, 12], radius: 2.5, friction: 0.1, color: "f783c8"}
  - {at: [831, 14], grid: [7, 14], spacing: [6, 12], radius: 2.2, friction: 0.1, color: "f783c8"}
  - {at: [505, 186], grid: [28, 3], spacing: [10, 10], radius: 3.6, friction: 0.1, color: "f1f3f5"}
