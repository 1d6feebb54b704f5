compiler_sources += files(
  'bytes.c', 'diag.c', 'file.c', 'hash.c', 'jobserver.c', 'json_write.c', 'library.c', 'listing.c', 'memory.c',
  'path.c', 'pool.c', 'shared_file.c', 'spool.c', 'system.c', 'text.c', 'watcher.c', 'wording.c',
)
