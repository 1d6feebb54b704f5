compiler_sources += files(
  'blocks.c', 'items.c', 'link.c', 'place.c',
)
