compiler_sources += files(
  'algebra.c', 'compose.c', 'emit.c', 'evaluate.c', 'fold.c', 'ir.c', 'jumps.c', 'locals.c', 'loops.c', 'opcodes.c',
  'optimise.c', 'prune.c', 'scopes.c', 'source.c', 'tidy.c', 'tools.cpp', 'tree.c', 'types.c', 'write.c',
)
