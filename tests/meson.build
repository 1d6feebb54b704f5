cmocka = dependency('cmocka')

# Each tests/unit/test_NAME.c is a cmocka program; the other files there are their shared support.
unit_sources = run_command(list_sources, 'tests/unit', check: true).stdout().split()
unit_deps = [cmocka, compiler_dep, draw_dep, spng]
support_sources = []
foreach source : unit_sources
  if not source.contains('/test_')
    support_sources += meson.project_source_root() / source
  endif
endforeach
support = support_sources.length() > 0 ? static_library('support', support_sources, dependencies: unit_deps) : []
foreach source : unit_sources
  if source.contains('/test_')
    name = import('fs').stem(source)
    program = executable(name, meson.project_source_root() / source, link_with: support, dependencies: unit_deps, build_by_default: false)
    test(name, program, workdir: meson.project_source_root(), env: {'EFFECTC': effectc.full_path()}, depends: effectc, timeout: 300)
  endif
endforeach

# Each tests/fuzz/fuzz_NAME.c is a libFuzzer target. ci/fuzz builds and runs them.
if cc.get_id() == 'clang' and get_option('b_sanitize') != 'none'
  foreach source : run_command(list_sources, 'tests/fuzz', check: true).stdout().split()
    if source.contains('/fuzz_')
      executable(fs.stem(source), meson.project_source_root() / source, link_with: support, dependencies: unit_deps, link_args: '-fsanitize=fuzzer')
    endif
  endforeach
endif
