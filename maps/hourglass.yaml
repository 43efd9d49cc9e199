# Hourglass: each grain keeps its colour as it falls and heaps
map: {image: hourglass.png, mask: hourglass-mask.png, palette: true}
collapse: true
