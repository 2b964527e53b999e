# Each folder adds its files and libraries.
glass_sources = files('info.c', 'main.c')
glass_dependencies = [dependency('glib-2.0'), dependency('jansson')]
foreach folder : ['lab', 'bench', 'scale', 'explain']
  subdir(folder)
endforeach

# `glass bench` must measure the shared library that programs use, so that comes first and supplies
# every MPI_* name. The archive then adds only the insides that `explain` and `info` read.
executable(
  'glass',
  glass_sources,
  include_directories: runtime_includes,
  link_with: [libmpi, runtime],
  dependencies: [app_common, glass_dependencies],
  install: true,
  install_rpath: app_rpath,
)
install_man('../../docs/man/glass.1')
