# What `meson install` adds to the program. Nothing installed holds an absolute path.

fs = import('fs')

# ---- The libraries ----

installed_libraries = {
  'shadermap': {
    'about': 'Maps in an effectc archive and finds shader variants in it',
    'code': loader,
    'header': 'shadermap.h',
    'requires': [],
    'static_flags': ['-lzstd', '-lxxhash'],
  },
}
if parts != 'loader'
  installed_libraries += {
    'shadermap-draw': {
      'about': 'Draws with an effectc archive on Vulkan, OpenGL and OpenGL ES',
      'code': draw,
      'header': 'draw.h',
      'requires': ['shadermap'],
      'static_flags': ['-lepoxy', '-ldl', '-lm'],
    },
  }
endif

shared_libraries = []
foreach name, about : installed_libraries
  shared_libraries += shared_library(
    name,
    objects: about['code'].extract_all_objects(recursive: false),
    link_with: shared_libraries,
    dependencies: [loader_needs, name == 'shadermap' ? [] : draw_needs],
    version: meson.project_version(),
    install: true,
    install_rpath: about['requires'] == [] ? '' : '$ORIGIN',
  )
  sealed = custom_target(
    input: about['code'],
    output: name + '.o',
    command: [files('seal-library'), '@INPUT@', '@OUTPUT@', find_program('objcopy'), cc.cmd_array()],
  )
  static_library(name, sealed, install: true)
  install_headers('../include/shadermap' / about['header'], subdir: 'shadermap')
  import('pkgconfig').generate(
    name: name,
    description: about['about'],
    requires: about['requires'],
    libraries: ['-L${libdir}', '-l' + name],
    libraries_private: about['static_flags'],
  )
endforeach

# ---- The CMake package ----

prefix = get_option('prefix')
cmake_dir = get_option('libdir') / 'cmake/effectc'
cmake_values = {'VERSION': meson.project_version()}
foreach value, folder : {'LIB_TO_BIN': 'bindir', 'LIB_TO_INCLUDE': 'includedir'}
  way = run_command('realpath', '-ms', '--relative-to', prefix / get_option('libdir'), prefix / get_option(folder), check: true)
  cmake_values += {value: way.stdout().strip()}
endforeach
foreach name : ['effectc-config.cmake', 'effectc-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, format: 'cmake@', install_dir: cmake_dir)
endforeach
install_data('effectc-add-shadermap.cmake', install_dir: cmake_dir)

if parts != 'all'
  subdir_done()
endif

# ---- Data and manuals ----

data = get_option('datadir')
install_subdir('../effects', install_dir: data / 'effectc', exclude_files: ['meson.build', 'embed'])
install_subdir('../schemas', install_dir: data / 'effectc')
install_subdir('../ci/recipes', install_dir: data / 'effectc')
install_data('../cache/nginx.conf', install_dir: data / 'effectc')
install_subdir('../docs', install_dir: data / 'doc/effectc', strip_directory: true)
install_data('../LICENSE', install_dir: data / 'doc/effectc')

# The program prints these from its own help tables.
manuals = {
  'man': get_option('mandir') / 'man1/effectc.1',
  'bash': data / 'bash-completion/completions/effectc',
  'zsh': data / 'zsh/site-functions/_effectc',
  'fish': data / 'fish/vendor_completions.d/effectc.fish',
}
foreach form, path : meson.can_run_host_binaries() ? manuals : {}
  custom_target(
    'manual-' + form,
    output: fs.name(path),
    command: [effectc, 'manual', form],
    capture: true,
    install: true,
    install_dir: fs.parent(path),
  )
endforeach

# The install tests build these against the package. Naming them here lets the lint find their flags.
foreach name : get_option('tests') ? ['game', 'viewer'] : []
  executable(name, '../tests/consumers' / name + '.c', dependencies: draw_dep, build_by_default: false)
endforeach
