# A debug build in an older C, with warnings as errors: none of which may trouble Silt as its subproject.
project('game', 'c', default_options: ['buildtype=debug', 'c_std=c99', 'werror=true'])

executable('game', 'game.c', dependencies: dependency('silt'), install: true)
