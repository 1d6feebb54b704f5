compiler_sources += files(
  'builder.c', 'interface.c', 'ir.c', 'operands.c', 'query.c', 'rewrite.c', 'stable_ids.c', 'tidy.c',
)
