# Benchmarks of the two libraries. bench/run builds and runs them.
foreach name : ['loader', 'draw']
  if fs.exists(name + '.c')
    executable(name, name + '.c', dependencies: [draw_dep, dependency('vulkan')], build_by_default: false)
  endif
endforeach
