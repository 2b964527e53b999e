foreach folder : ['unit', 'mpi', 'launcher', 'transports', 'lab', 'diagnosis']
  subdir(folder)
endforeach
