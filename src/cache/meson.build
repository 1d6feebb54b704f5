compiler_sources += files(
  'cache.c', 'entry.c', 'http.c', 'remote.c', 'settings.c', 'store.c',
)
