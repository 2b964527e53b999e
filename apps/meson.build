# The apps use mpi.h alone, so the same sources build on any MPI.

app_compiler = meson.get_compiler('c')

# kernel.h says why contraction is off. The second flag honours `omp simd`, and starts no threads.
app_args = app_compiler.get_supported_arguments('-ffp-contract=off', '-fopenmp-simd')
app_math = app_compiler.find_library('m', required: false)

# The linker takes from the archive only what an app uses, and drops the libraries left unused.
app_libraries = [
  mpi_dep,
  app_math,
  dependency('libpng'),
  dependency('cairo'),
  dependency('fontconfig'),
  app_compiler.find_library('gif'),
]
app_common = declare_dependency(
  include_directories: 'common',
  dependencies: app_libraries,
  link_with: static_library(
    'appcommon',
    'common/app.c',
    'common/canvas.c',
    'common/csv.c',
    'common/field.c',
    'common/files.c',
    'common/film.c',
    'common/grid.c',
    'common/halo.c',
    'common/image.c',
    'common/image_pgm.c',
    'common/image_png.c',
    'common/kernel.c',
    'common/npy.c',
    'common/npy_parallel.c',
    'common/options.c',
    'common/plot.c',
    'common/stencil.c',
    c_args: app_args,
    dependencies: app_libraries,
  ),
)

apps = {
  'cannon': {
    'sources': ['cannon/blocks.c', 'cannon/cannon.c', 'cannon/main.c'],
    'libraries': dependency('openblas'),
  },
  'diffusion': {'sources': ['diffusion/main.c', 'diffusion/start.c']},
  'jacobi': {'sources': ['jacobi/main.c']},
  'smooth': {'sources': ['smooth/main.c']},
  'sieve': {
    'sources': [
      'sieve/allreduce.c',
      'sieve/main.c',
      'sieve/presieve.c',
      'sieve/segmented.c',
      'sieve/tally.c',
      'sieve/wheel.c',
    ],
  },
}
foreach name, app : apps
  executable(
    'glass-' + name,
    app['sources'],
    c_args: app_args,
    dependencies: [app_common, app.get('libraries', [])],
    install: true,
    install_rpath: app_rpath,
  )
endforeach

subdir('lessons')
install_subdir(
  'lessons',
  install_dir: get_option('datadir') / meson.project_name(),
  exclude_files: 'meson.build',
)

subdir('glass')
