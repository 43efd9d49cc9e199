# Dam: the wall is breached, and the lake finds its new level
map: {image: dam.png, mask: dam-mask.png, palette: true}
bodies:
  - {at: [470, 290], grid: [6, 3], spacing: [13, 13], radius: 5, density: 0.5, color: "ffa94d"}
actions:
  - {step: 60, dig: {at: [290, 250], radius: 16}}
  - {step: 66, dig: {at: [310, 252], radius: 14}}
  - {step: 72, dig: {at: [330, 256], radius: 14}}
