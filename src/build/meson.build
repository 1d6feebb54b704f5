compiler_sources += files(
  'build.c', 'depfile.c', 'effects.c', 'findings.c', 'jobs.c', 'manifest.c', 'scan.c', 'shaders.c', 'stage.c',
  'tasks.c', 'trace.c', 'watch_list.c',
)
