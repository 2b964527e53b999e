source_line_dep = declare_dependency(
  sources: files('source_line.c'), include_directories: launcher_includes,
  dependencies: dependency('libdw'),
)
module_directory = get_option('libdir') / 'glass'
source_line_module = shared_module('source-line', name_prefix: 'glass-', dependencies: source_line_dep,
                                   install: true, install_dir: module_directory)

launcher_sources += files(
  'account.c', 'causes.c', 'deadlock.c', 'diagnosis.c', 'mistakes.c', 'places.c', 'states.c',
  'table.c',
)
