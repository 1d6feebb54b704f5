compiler_sources += files(
  'compress.c', 'container.c', 'encode.c', 'factor.c', 'pack.c', 'unpack.c', 'weave.c',
)
