compiler_sources += files(
  'axis.c', 'diagram.c', 'learn.c',
)
