unit_deps = [dependency('cmocka'), compiler_dep, draw_dep, spng]

support = static_library(
  'support',
  'unit/archive_fixture.c', 'unit/draw_geometry.c', 'unit/draw_materials.c', 'unit/draw_order.c',
  'unit/draw_resources.c', 'unit/draw_runtime.c', 'unit/draw_scene.c', 'unit/draw_states.c', 'unit/stock_dialect.c',
  'unit/stock_effects.c', 'unit/stock_geometry.c', 'unit/stock_lit.c', 'unit/stock_stage.c',
  dependencies: unit_deps,
)

# Each unit/test_NAME.c is a cmocka program.
foreach name : [
  'cache', 'compute', 'diagram', 'draw', 'draw_hosted', 'draw_sort', 'loader', 'loader_damage', 'optimise', 'pack',
  'pool', 'stock', 'translate',
]
  program = executable('test_' + name, 'unit/test_@0@.c'.format(name), link_with: support, dependencies: unit_deps)
  test(
    name,
    program,
    workdir: meson.project_source_root(),
    env: {'EFFECTC': effectc.full_path()},
    depends: effectc,
    timeout: 300,
  )
endforeach

# Each fuzz/fuzz_NAME.c is a libFuzzer target. ci/fuzz builds and runs them.
if cc.get_id() == 'clang' and get_option('b_sanitize') != 'none'
  foreach name : [
    'archive', 'cache_entry', 'draw_text', 'effect', 'frontend', 'material', 'optimise', 'preprocessor', 'project',
    'usage_log',
  ]
    executable(
      'fuzz_' + name,
      'fuzz/fuzz_@0@.c'.format(name),
      link_with: support,
      dependencies: unit_deps,
      link_args: '-fsanitize=fuzzer',
    )
  endforeach
endif
