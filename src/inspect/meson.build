program_sources += files(
  'archive_json.c', 'archive_text.c', 'describe.c', 'diff.c', 'diff_text.c', 'export.c', 'find.c', 'overlay.c',
)
