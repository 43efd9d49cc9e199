# Cave: 100 million pixels, made as it opens. Zoom in, and dig under a lake
size: [10000, 10000]
collapse: true
seed: 3
cave: {sky: 500}
