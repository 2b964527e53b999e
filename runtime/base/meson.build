base_sources = files(
  'call.c', 'cores.c', 'job.c', 'lock.c', 'memory.c', 'pmi.c', 'settings.c', 'table.c',
)
base_dep = declare_dependency(
  link_with: static_library('base', base_sources, include_directories: runtime_includes),
  include_directories: runtime_includes,
)
