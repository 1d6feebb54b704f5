compiler_sources += files(
  'builtin.c', 'condition.c', 'declarations.c', 'directives.c', 'environment.c', 'expand.c', 'extract.c', 'functions.c',
  'lexer.c', 'macro.c', 'outline.c', 'query.c', 'shake.c', 'skip.c', 'source.c', 'token.c', 'trail.c',
)
