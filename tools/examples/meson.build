# Each of these checks its own outcome, so it is a test too.
foreach name : ['first', 'lockstep', 'stream']
  test(name, executable(name, name + '.c', dependencies: silt_dep), timeout: 120)
endforeach

has_window = is_variable('sandbox')
screen_dep = declare_dependency(
  link_with: static_library(
    'screen', 'screen.c', has_window ? 'window.c' : 'no_window.c',
    dependencies: [silt_dep, common_dep, has_window ? sdl : []],
  ),
  dependencies: [silt_dep, common_dep],
)
artillery = executable(
  'artillery', 'artillery_computer.c', 'artillery_land.c', 'artillery_match.c', 'artillery.c',
  dependencies: screen_dep,
)
test('artillery', artillery, args: '--headless', timeout: 120)
test('battle', executable('battle', 'battle.c', dependencies: screen_dep), args: '--headless', timeout: 120)
expedition = executable(
  'expedition', 'expedition.c', 'expedition_computer.c', 'expedition_game.c', 'expedition_level.c',
  dependencies: screen_dep,
)
test('expedition', expedition, args: '--headless', timeout: 600)
