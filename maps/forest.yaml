# Forest fire: three sparks, dry trees, and oil under the hill
map: {image: forest.png, mask: forest-mask.png, palette: true}
collapse: true
actions:
  - {step: 30, paint: {material: ember, circle: [136, 190, 7]}}
  - {step: 90, paint: {material: ember, circle: [322, 220, 7]}}
  - {step: 150, paint: {material: ember, circle: [502, 200, 7]}}
