compiler_sources += files(
  'batch.c', 'bindings.c', 'catalog.c', 'document.c', 'draft.c', 'hints.c', 'inputs.c', 'json.c', 'keywords.c',
  'library.c', 'lists.c', 'macros.c', 'materials.c', 'parameters.c', 'passes.c', 'paths.c', 'project.c', 'prune.c',
  'rules.c', 'settings.c', 'skips.c', 'states.c',
)
