project(
  'effectc',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=release', 'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DEFC_VERSION="@0@"'.format(meson.project_version()), language: 'c')
includes = include_directories('include', 'src')

parts = get_option('parts')
if parts == 'auto'
  parts = meson.is_subproject() ? 'loader' : 'all'
endif

# ---- The libraries. These forms are for use in this build; packaging/ makes the installed ones. ----

loader_needs = [dependency('libzstd'), dependency('libxxhash')]
subdir('src/shadermap')
loader = static_library(
  'shadermap-code',
  loader_sources,
  include_directories: includes,
  gnu_symbol_visibility: 'hidden',
  dependencies: [loader_needs[0].partial_dependency(compile_args: true), loader_needs[1].partial_dependency(compile_args: true)],
)
public_loader_dep = declare_dependency(link_with: loader, include_directories: 'include', dependencies: loader_needs)
meson.override_dependency('shadermap', public_loader_dep)

if parts != 'loader'
  math = cc.find_library('m')
  draw_needs = [
    dependency('epoxy'),
    dependency('vulkan').partial_dependency(compile_args: true),
    dependency('cglm').partial_dependency(compile_args: true),
    dependency('dl'),
    math,
  ]
  subdir('src/draw')
  draw = static_library(
    'shadermap-draw-code',
    draw_sources,
    include_directories: includes,
    gnu_symbol_visibility: 'hidden',
    dependencies: draw_needs,
  )
  meson.override_dependency('shadermap-draw', declare_dependency(link_with: draw, dependencies: [public_loader_dep, draw_needs]))
endif

# ---- The compiler. It starts once for every build, so it links statically what it can. ----

if parts == 'all'
  add_languages('cpp', native: false)
  cxx = meson.get_compiler('cpp')

  # Debian's pkg-config files for these are incomplete, so they are found by name.
  khronos_names = ['glslang', 'SPIRV', 'glslang-default-resource-limits', 'SPIRV-Tools-opt', 'SPIRV-Tools']
  foreach name : ['c', 'msl', 'hlsl', 'cpp', 'reflect', 'glsl', 'core']
    khronos_names += 'spirv-cross-' + name
  endforeach
  khronos_prefix = get_option('khronos_prefix')
  khronos = []
  khronos_is_static = khronos_prefix == ''
  if khronos_prefix != ''
    khronos += declare_dependency(
      compile_args: '-isystem' + khronos_prefix / 'include',
      link_args: '-Wl,-rpath,' + khronos_prefix / 'lib',
    )
    foreach name : khronos_names
      khronos += cxx.find_library(name, dirs: khronos_prefix / 'lib')
    endforeach
  else
    foreach name : khronos_names
      archive = cxx.find_library(name, static: true, required: false)
      khronos_is_static = khronos_is_static and archive.found()
      khronos += archive.found() ? archive : cxx.find_library(name)
    endforeach
    # Later releases of glslang have these inside the main library.
    foreach name : ['MachineIndependent', 'OSDependent', 'OGLCompiler', 'GenericCodeGen', 'HLSL']
      khronos += cxx.find_library(name, static: true, required: false)
    endforeach
  endif

  # Where it can be done, glslang skips work that we do not need: see src/frontend/glslang.cpp.
  lean_link_args = ('-Wl,--wrap=_ZN7glslang22TBuiltInParseablesHlslC1Ev'
    + ',--wrap=_ZN7glslang22PropagateNoContractionERKNS_13TIntermediateE')
  if khronos_is_static and cxx.has_header('glslang/HLSL/hlslParseables.h') and cxx.has_link_argument(lean_link_args)
    khronos += declare_dependency(link_args: lean_link_args)
    adapter_args = ['-DEFC_LEAN_GLSLANG', '-fno-rtti', '-fno-sanitize=vptr']
  else
    adapter_args = []
  endif

  zstd = dependency('libzstd', static: true)
  xxhash = dependency('libxxhash', static: true)
  cjson = dependency('libcjson')
  threads = dependency('threads')
  spng = dependency('spng')
  curl_headers = dependency('libcurl', version: '>=7.87').partial_dependency(compile_args: true)
  # A sanitizer brings its own allocator.
  mimalloc = get_option('b_sanitize') == 'none' ? cc.find_library('mimalloc') : []

  loader_dep = declare_dependency(link_with: loader, include_directories: includes, dependencies: [zstd, xxhash])
  draw_dep = declare_dependency(link_with: draw, dependencies: [loader_dep, draw_needs])

  compiler_sources = []
  program_sources = []
  subdir('effects')
  foreach folder : [
    'base', 'space', 'hlsl', 'cache', 'effect', 'spirv', 'frontend', 'optimise', 'translate', 'link', 'pack', 'build',
    'report', 'inspect', 'codegen', 'render', 'cli',
  ]
    subdir('src' / folder)
  endforeach

  compiler_deps = [loader_dep, cjson, threads, math, curl_headers, khronos]
  compiler = static_library(
    'effectc',
    compiler_sources,
    cpp_args: adapter_args,
    dependencies: compiler_deps,
  )
  compiler_dep = declare_dependency(link_with: compiler, dependencies: compiler_deps)

  # The build ID is part of every cache key.
  program_link_args = ['-Wl,--build-id', '-Wl,--gc-sections']
  if khronos_is_static and get_option('b_sanitize') == 'none'
    program_link_args += cxx.get_supported_link_arguments('-static-libstdc++', '-static-libgcc')
  endif
  effectc = executable(
    'effectc',
    program_sources,
    dependencies: [mimalloc, compiler_dep, draw_dep, spng],
    link_args: program_link_args,
    install: not meson.is_subproject(),
  )
  meson.override_find_program('effectc', effectc)
endif

if meson.is_subproject()
  subdir_done()
endif
subdir('packaging')
if parts == 'all' and get_option('tests')
  subdir('tests')
  subdir('examples')
  subdir('bench')
endif
