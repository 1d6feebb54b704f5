# These files are compiled into the program, so that <common.inc> and the templates need no install.
stock_names = [
  'Lit.effect', 'Particles.effect', 'PostProcess.effect', 'Skybox.effect', 'Sprite.effect', 'Unlit.effect',
  'examples/Example.effect', 'examples/Inlay.effect', 'examples/Sky.effect', 'examples/Wave.effect',
  'examples/example.pixel.hlsl', 'examples/example.vertex.hlsl', 'examples/inlay.surface.hlsl',
  'examples/sky.pixel.hlsl', 'examples/wave.factory.hlsl', 'include/Library/lib.inc', 'include/common.inc',
  'include/effectc/camera.hlsl', 'include/effectc/environment.hlsl', 'include/effectc/fog.hlsl',
  'include/effectc/geometry.hlsl', 'include/effectc/lightmap.hlsl', 'include/effectc/lights.hlsl',
  'include/effectc/line.hlsl', 'include/effectc/math.hlsl', 'include/effectc/mesh.hlsl',
  'include/effectc/mesh_inputs.hlsl', 'include/effectc/object.hlsl', 'include/effectc/particle.hlsl',
  'include/effectc/post.hlsl', 'include/effectc/shadow.hlsl', 'include/effectc/skin.hlsl',
  'include/effectc/texture.hlsl', 'include/effectc/trail.hlsl', 'include/lit/add.pixel.hlsl',
  'include/lit/base.pixel.hlsl', 'include/lit/brdf.hlsl', 'include/lit/caster.pixel.hlsl',
  'include/lit/default.surface.hlsl', 'include/lit/standard.hlsl', 'include/lit/surface.hlsl',
  'include/stock/fullscreen.vertex.hlsl', 'include/stock/particles.hlsl', 'include/stock/post.pixel.hlsl',
  'include/stock/skybox.pixel.hlsl', 'include/stock/sprite.surface.hlsl', 'include/template/factory.hlsl',
  'include/template/input.hlsl', 'include/template/output.hlsl', 'include/template/vertex.hlsl',
  'include/unlit/default.surface.hlsl', 'include/unlit/pixel.hlsl', 'include/unlit/standard.hlsl',
  'materials/Copper.mat', 'materials/Demo.mat', 'materials/Ember.mat', 'materials/Filigree.mat',
  'materials/Lacquer.mat', 'materials/Porcelain.mat',
]

compiler_sources += custom_target(
  output: 'builtin_files.c',
  command: [files('embed'), 'efc_builtin', meson.current_source_dir(), stock_names],
  depend_files: files(stock_names),
  capture: true,
)

# The parts of the page that `effectc report` writes, in the order that src/report/report.c expects.
compiler_sources += custom_target(
  output: 'page_files.c',
  command: [files('embed'), 'efc_page_file', meson.project_source_root() / 'src/report', 'page.html', 'page.css', 'page.js'],
  depend_files: files('../src/report/page.html', '../src/report/page.css', '../src/report/page.js'),
  capture: true,
)
