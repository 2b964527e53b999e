subdir('unit')
subdir('mpi')
foreach folder : ['launcher', 'transports']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
