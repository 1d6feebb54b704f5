program_sources += files(
  'args.c', 'build.c', 'cache.c', 'diff.c', 'dump.c', 'embed.c', 'export.c', 'header.c', 'inspect.c', 'main.c',
  'manual.c', 'new.c', 'output.c', 'preprocess.c', 'print.c', 'progress.c', 'render.c', 'report.c', 'request.c',
  'variants.c', 'verify.c', 'watch.c',
)
