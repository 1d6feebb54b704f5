compiler_sources += files(
  'builtin.c', 'condition.c', 'declarations.c', 'directives.c', 'environment.c', 'expand.c', 'lexer.c', 'macro.c',
  'outline.c', 'query.c', 'shake.c', 'source.c', 'token.c', 'trail.c',
)
