program_sources += files(
  'c_names.c', 'c_struct.c', 'embed.c', 'header.c',
)
