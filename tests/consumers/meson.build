project('game', 'c')

here = meson.current_source_dir()
custom_target(
  output: 'game.shadermap',
  depfile: 'game.d',
  command: [
    find_program('effectc', native: true), 'build', here / 'fx', '-I', here / 'lib',
    '--target', 'spirv,glsl', '-DMAX_LIGHTS=4', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@',
  ],
  build_by_default: true,
)

executable('game', 'game.c', dependencies: dependency('shadermap', fallback: 'effectc'))
