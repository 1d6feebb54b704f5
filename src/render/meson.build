program_sources += files(
  'image.c', 'render.c', 'scene.c', 'sheet.c', 'values.c',
)
