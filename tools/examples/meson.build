# Each of these checks its own outcome, so it is a test too.
foreach name : ['lockstep', 'stream']
  test(name, executable(name, name + '.c', dependencies: silt_dep), timeout: 120)
endforeach
