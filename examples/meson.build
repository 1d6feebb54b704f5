picture = static_library('example-picture', 'picture.c', dependencies: spng)
executable('own_gl', 'own_gl.c', link_with: picture, dependencies: [loader_dep, dependency('epoxy')])
executable('cameras', 'cameras.c', link_with: picture, dependencies: draw_dep)

glfw = dependency('glfw3', required: false)
if glfw.found()
  executable('window', 'window.c', dependencies: [draw_dep, glfw])
endif
