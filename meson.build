project(
  'effectc',
  'c',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
cxx = meson.get_compiler('cpp')
add_project_arguments('-D_GNU_SOURCE', '-DEFC_VERSION="@0@"'.format(meson.project_version()), language: 'c')
includes = include_directories('include', 'src')
list_sources = files('ci/list-sources')

math = cc.find_library('m')
threads = dependency('threads')
zstd = dependency('libzstd', static: true)
xxhash = dependency('libxxhash', static: true)
cjson = dependency('libcjson')
mimalloc = get_option('b_sanitize') == 'none' ? cc.find_library('mimalloc') : []
glslang = []
foreach name : ['glslang', 'MachineIndependent', 'SPIRV', 'glslang-default-resource-limits', 'OSDependent', 'OGLCompiler', 'GenericCodeGen', 'HLSL']
  glslang += cxx.find_library(name, static: true)
endforeach
spirv_tools = [cxx.find_library('SPIRV-Tools-opt', static: true), cxx.find_library('SPIRV-Tools', static: true)]
spirv_cross = []
foreach name : ['c', 'msl', 'hlsl', 'cpp', 'reflect', 'glsl', 'core']
  spirv_cross += cxx.find_library('spirv-cross-' + name, static: true)
endforeach
draw_deps = [
  dependency('epoxy'),
  dependency('vulkan').partial_dependency(compile_args: true),
  dependency('cglm').partial_dependency(compile_args: true),
  math,
]
spng = dependency('spng')

loader = static_library(
  'shadermap',
  run_command(list_sources, 'src/shadermap', check: true).stdout().split(),
  include_directories: includes,
  dependencies: [zstd, xxhash],
)
loader_dep = declare_dependency(link_with: loader, include_directories: includes, dependencies: [zstd, xxhash])

draw_dep = declare_dependency(dependencies: [loader_dep, draw_deps])
draw_sources = run_command(list_sources, 'src/draw', check: true).stdout().split()
if draw_sources.length() > 0
  draw_dep = declare_dependency(link_with: static_library('shadermap-draw', draw_sources, dependencies: draw_dep), dependencies: draw_dep)
endif

generated = []
subdir('effects')

compiler_deps = [loader_dep, cjson, threads, math, glslang, spirv_tools, spirv_cross]
compiler = static_library(
  'effectc',
  run_command(list_sources, 'src/base', 'src/space', 'src/hlsl', 'src/effect', 'src/frontend', 'src/spirv', 'src/optimise', 'src/translate', 'src/link', 'src/cache', 'src/pack', 'src/build', 'src/report', check: true).stdout().split(),
  generated,
  dependencies: compiler_deps,
)
compiler_dep = declare_dependency(link_with: compiler, dependencies: compiler_deps)

effectc = executable(
  'effectc',
  run_command(list_sources, 'src/cli', check: true).stdout().split(),
  dependencies: [mimalloc, compiler_dep, draw_dep, spng],
  link_args: ['-Wl,--warn-unresolved-symbols'],
)

foreach folder : ['tests', 'examples', 'bench']
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
