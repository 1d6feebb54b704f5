# These files are compiled into the program, so that <common.inc> and the templates need no install.
stock_names = run_command('sh', '-c', 'cd "$0" && find . -type f ! -name meson.build ! -name "*.png" | cut -c3- | LC_ALL=C sort', meson.current_source_dir(), check: true).stdout().split()

generated += custom_target(
  output: 'builtin_files.c',
  command: [files('embed'), 'efc_builtin', meson.current_source_dir(), stock_names],
  depend_files: files(stock_names),
  capture: true,
)

# The parts of the page that `effectc report` writes, in the order that src/report/report.c expects.
generated += custom_target(
  output: 'page_files.c',
  command: [files('embed'), 'efc_page_file', meson.project_source_root() / 'src/report', 'page.html', 'page.css', 'page.js'],
  depend_files: files('../src/report/page.html', '../src/report/page.css', '../src/report/page.js'),
  capture: true,
)
