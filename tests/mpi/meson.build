# Each folder adds its programs to mpi_tests:
#
#   mpi_tests += {'name': {'sources': files('name.c')}}
#
# A program runs on every transport at every rank count below, unless it gives its own 'transports'
# or 'ranks', and once with each list of mpiexec flags in 'flags'. It is built as tests/mpi/NAME.
mpi_tests = {}
foreach folder : ['p2p', 'datatype', 'collective', 'communicator', 'io']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

harness = static_library('harness', 'harness.c', dependencies: mpi_dep,
                         override_options: ['b_lto=false'])
libm = cc.find_library('m')

foreach name, spec : mpi_tests
  program = executable(name, spec['sources'], link_with: harness, build_by_default: false,
                       dependencies: [mpi_dep, libm, dependency('threads')],
                       override_options: ['optimization=1', 'b_lto=false'])
  foreach flags : spec.get('flags', [[]])
    foreach transport : spec.get('transports', ['shm', 'tcp'])
      foreach ranks : spec.get('ranks', [1, 2, 3, 4, 7, 16])
        if is_variable('mpiexec')
          test(' '.join([name, 'on', ranks.to_string(), 'x', transport] + flags), mpiexec,
               args: ['--transport', transport, '-n', ranks.to_string(), flags, program],
               suite: ['mpi', name], timeout: 300)
        endif
      endforeach
    endforeach
  endforeach
endforeach
