# Mine: balls, sand and water fall through caves and galleries
map: {image: mine.png, mask: mine-mask.png, palette: true}
collapse: true
bodies:
  - {at: [410, 8], grid: [77, 28], spacing: [6, 6], radius: 2.5, shrink: 0.15, jitter: 0.5, friction: 0.1,
     color: ["ff6b6b", "ffa94d", "ffe066", "69db7c", "38d9b9", "4dc4f0", "b197fc", "f783c8"]}
  - {at: [505, 186], grid: [28, 3], spacing: [10, 10], radius: 3.6, friction: 0.1, color: "f1f3f5"}
