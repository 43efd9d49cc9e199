# Hills: a sprung car crosses a bridge, and a machine walks on six legs
materials:
  wood: {solid: false} # the trees are a backdrop
map: {image: hills.png, mask: hills-mask.png, palette: true}
collapse: true
substeps: 16
bodies:
  # 0 to 2: the car
  - {at: [130, 212], radius: 15, category: 4, mask: 3, color: "ff6b6b"}
  - {at: [104, 236], grid: [2, 1], spacing: [52, 0], radius: 13, friction: 2, category: 4, mask: 3, color: "dee2e6"}
  # 3 to 7: the walking machine's hub, crank, hips and cab
  - {at: [300, 600], radius: 17, density: 0.5, category: 2, mask: 5, color: "ffa94d"}
  - {at: [300, 600], radius: 17, density: 0.5, category: 2, mask: 5, color: "ffa94d"}
  - {at: [262, 607.8], grid: [2, 1], spacing: [76, 0], radius: 5, density: 4, category: 2, mask: 5, color: "ffa94d"}
  - {at: [300, 556], radius: 11, density: 0.7, category: 2, mask: 5, color: "ffe066"}
  # 8 to 13: the upper joints of its six legs, which are Jansen linkages
  - {at: [272.8, 567.7], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [242.6, 571.1], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [276.5, 568.9], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  - {at: [358.2, 571.5], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [333.3, 566.6], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [320, 570.4], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  # 14 to 19: lower joints
  - {at: [276.3, 644.4], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [265.2, 647], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [240.5, 640.7], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  - {at: [352.4, 644.4], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [320.6, 643], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [350.6, 645], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  # 20 to 25: knees
  - {at: [224, 594.9], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [225.4, 624.2], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [225.4, 591.4], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  - {at: [374.2, 625], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [377.5, 600.6], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [372.9, 588.1], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  # 26 to 31: heels
  - {at: [242.7, 629.6], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [232.2, 663], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [206.9, 626.2], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  - {at: [383.9, 663.2], radius: 3, density: 5, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [356.1, 633.8], radius: 3, density: 5, category: 2, mask: 5, color: "69db7c"}
  - {at: [382.2, 626.4], radius: 3, density: 5, category: 2, mask: 5, color: "b197fc"}
  # 32 to 37: feet
  - {at: [263.8, 691.8], radius: 5, density: 2, friction: 2, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [293.3, 687.1], radius: 5, density: 2, friction: 2, category: 2, mask: 5, color: "69db7c"}
  - {at: [228.5, 688.2], radius: 5, density: 2, friction: 2, category: 2, mask: 5, color: "b197fc"}
  - {at: [321, 681.9], radius: 5, density: 2, friction: 2, category: 2, mask: 5, color: "4dd4e8"}
  - {at: [325.3, 691.8], radius: 5, density: 2, friction: 2, category: 2, mask: 5, color: "69db7c"}
  - {at: [368.5, 690.6], radius: 5, density: 2, friction: 2, category: 2, mask: 5, color: "b197fc"}
  # 38 to 59: the bridge
  - {at: [565.5, 248], grid: [22, 1], spacing: [9, 0], radius: 4.4, density: 4, friction: 1, color: "c8904c"}
  # Something to push
  - {at: [640, 660], grid: [8, 2], spacing: [13, 13], radius: 6, shrink: 0.4, density: 0.3, color: ["f783c8", "748ffc"]}
joints:
  # The car: 0 and 1 are its motors
  - {kind: motor, body: 1, other: 0, count: 2, fan: true, speed: 9, torque: 4e6}
  - {body: 1, other: 0, other_offset: [0, 14], count: 2, fan: true}
  - {kind: spring, body: 1, other: 0, other_offset: [-12, -8], hertz: 5, damping_ratio: 0.5}
  - {kind: spring, body: 2, other: 0, other_offset: [12, -8], hertz: 5, damping_ratio: 0.5}
  - {body: 1, other: 2}
  # The machine's frame: 7 is its motor
  - {kind: motor, body: 4, other: 3, speed: 2.5}
  - {body: 4, other: 3}
  - {body: 5, other: 3, other_offset: [0, 16], count: 3, fan: true}
  - {body: 5, other: 3, other_offset: [0, -16], count: 2, fan: true}
  - {body: 5, other: 7, count: 2, fan: true}
  - {body: 5, other: 6}
  # Its legs
  - {body: 8, other: 20, count: 6}
  - {body: 20, other: 26, count: 6}
  - {body: 14, other: 26, count: 6}
  - {body: 26, other: 32, count: 6}
  - {body: 14, other: 32, count: 6}
  - {body: 8, other: 5, count: 3, fan: true}
  - {body: 11, other: 6, count: 3, fan: true}
  - {body: 14, other: 5, count: 3, fan: true}
  - {body: 17, other: 6, count: 3, fan: true}
  - {body: 20, other: 5, count: 3, fan: true}
  - {body: 23, other: 6, count: 3, fan: true}
  - {body: 8, other: 4, other_offset: [14.3, -4.4]}
  - {body: 9, other: 4, other_offset: [-11, -10.2]}
  - {body: 10, other: 4, other_offset: [-3.3, 14.6]}
  - {body: 11, other: 4, other_offset: [14.3, -4.4]}
  - {body: 12, other: 4, other_offset: [-11, -10.2]}
  - {body: 13, other: 4, other_offset: [-3.3, 14.6]}
  - {body: 14, other: 4, other_offset: [14.3, -4.4]}
  - {body: 15, other: 4, other_offset: [-11, -10.2]}
  - {body: 16, other: 4, other_offset: [-3.3, 14.6]}
  - {body: 17, other: 4, other_offset: [14.3, -4.4]}
  - {body: 18, other: 4, other_offset: [-11, -10.2]}
  - {body: 19, other: 4, other_offset: [-3.3, 14.6]}
  - {kind: motor, body: 32, count: 6} # brakes, or its feet would roll
  # The bridge
  - {body: 38, anchor: [556, 247]}
  - {body: 38, other: 39, count: 21}
  - {body: 59, anchor: [764, 247]}
actions:
  - {step: 540, every: 1080, motor: {joint: 0, speed: -9}}
  - {step: 540, every: 1080, motor: {joint: 1, speed: -9}}
  - {step: 1080, every: 1080, motor: {joint: 0, speed: 9}}
  - {step: 1080, every: 1080, motor: {joint: 1, speed: 9}}
  - {step: 720, every: 1440, motor: {joint: 7, speed: -2.5}}
  - {step: 1440, every: 1440, motor: {joint: 7, speed: 2.5}}
