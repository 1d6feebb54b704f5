compiler_sources += files(
  'aggregates.c', 'constant_indices.c', 'cross.c', 'es_varyings.c', 'essl100_indices.c', 'essl100_interface.c',
  'essl100_loops.c', 'essl100_matrices.c', 'essl100_text.c', 'feature.c', 'feature_scan.c', 'half.c', 'identifiers.c',
  'linkage.c', 'polish.c', 'polyfill.c', 'polyfill_bodies.c', 'reflect.c', 'reserved.c', 'samplers.c', 'targets.c',
  'temporaries.c', 'textures_1d.c', 'translate.c', 'transpose.c',
)
