# Benchmarks of the two libraries. bench/run builds and runs them.
foreach name : ['loader', 'draw']
  executable(name, name + '.c', dependencies: draw_dep)
endforeach
