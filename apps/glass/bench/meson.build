glass_sources += files(
  'collectives.c', 'contestants.c', 'main.c', 'measure.c', 'plan.c', 'report.c', 'summary.c',
)

# The program that is timed. `glass bench --against` builds it again from the installed source.
# contestants.c knows both places.
executable(
  'workloads',
  'workloads/collective.c', 'workloads/floor.c', 'workloads/main.c', 'workloads/pair.c',
  'workloads/payload.c', 'workloads/timing.c',
  dependencies: [mpi_dep, app_math],
  install: true,
  install_dir: 'libexec/glass-mpi',
  install_rpath: '$ORIGIN/../..' / get_option('libdir'),
)
install_subdir('workloads', install_dir: 'share/glass-mpi')
