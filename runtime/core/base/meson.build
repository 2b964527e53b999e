base_sources = files(
  'bias.c', 'call.c', 'cores.c', 'job.c', 'join.c', 'lock.c', 'memory.c', 'pmi.c', 'settings.c',
  'spare.c', 'table.c', 'thread.c', 'transport_choice.c', 'yield.c',
)

# The launcher's copy, which has no hooks.
base_dep = declare_dependency(
  link_with: static_library('base', base_sources, include_directories: runtime_includes,
                            c_args: '-UGLASS_INSPECT'),
  include_directories: runtime_includes,
)
