loader_sources = files(
  'archive.c', 'blocks.c', 'index.c', 'keys.c', 'layouts.c', 'lookup.c', 'mapping.c', 'names.c', 'records.c',
  'verify.c',
)
