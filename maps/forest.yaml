# Forest fire: a spark, dry trees, and oil under the hill
map: {image: forest.png, mask: forest-mask.png, palette: true}
actions:
  - {step: 45, paint: {material: ember, circle: [24, 284, 5]}}
