# Dam: a blast breaches the wall, and the lake bursts out as particles
map: {image: dam.png, mask: dam-mask.png, palette: true}
bodies:
  - {at: [770, 440], grid: [14, 7], spacing: [12, 12], radius: 5.5, shrink: 0.3, jitter: 0.4, density: 0.4,
     color: ["ff6b6b", "ffa94d", "ffe066"]}
actions:
  - {step: 60, explode: {at: [486, 300], radius: 34, debris: 0.6}}
  - {step: 68, explode: {at: [448, 296], radius: 34, debris: 0.6}}
  - {step: 150, explode: {at: [454, 238], radius: 38, debris: 0.5}}
  - {step: 158, explode: {at: [446, 180], radius: 36, debris: 0.5}}
  - {step: 166, explode: {at: [444, 124], radius: 34, debris: 0.5}}
