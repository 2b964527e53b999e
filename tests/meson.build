subdir('unit')
subdir('mpi')
foreach folder : ['launcher', 'transports', 'lab', 'diagnosis', 'glass', 'trace']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
