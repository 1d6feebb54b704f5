compiler_sources += files(
  'access.c', 'assign.c', 'buffers.c', 'calls.c', 'constant.c', 'convert.c', 'emit.c', 'emit_names.c', 'entry.c',
  'expr.c', 'flow.c', 'frontend.c', 'glslang.cpp', 'intrinsics.c', 'layout.c', 'operators.c', 'parse_attribute.c',
  'parse_decl.c', 'parse_expr.c', 'parse_stmt.c', 'parse_struct.c', 'parse_type.c', 'repair.c', 'resources.c',
  'rewrite.c', 'scope.c', 'special_intrinsics.c', 'textures.c', 'tokenise.c', 'types.c', 'unit.c', 'unknown_name.c',
)
