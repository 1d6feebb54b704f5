draw_sources = files(
  'bindings.c', 'camera.c', 'context.c', 'frame.c', 'gl_device.c', 'gl_frame.c', 'gl_headless.c', 'gl_program.c',
  'gl_resources.c', 'host.c', 'layout.c', 'library.c', 'lighting.c', 'list.c', 'material.c', 'mesh.c', 'names.c',
  'os.c', 'params.c', 'pipeline.c', 'program.c', 'record.c', 'resources.c', 'shapes.c', 'sort.c', 'technique.c',
  'uniforms.c', 'usage.c', 'vk_device.c', 'vk_frame.c', 'vk_pipeline.c', 'vk_resources.c', 'warm_up.c',
)
