subdir('unit')
subdir('mpi')
if fs.exists('launcher/meson.build')
  subdir('launcher')
endif
