# Check tests of the parts of mpiexec that do no I/O. The pytest files here test it from outside.
foreach name : ['frame', 'host_list', 'placement', 'pmi_server']
  program = executable(name, name + '.c', link_with: unit_main, build_by_default: false,
                       include_directories: '../unit', dependencies: [launcher_dep, check_dep])
  test('launcher ' + name, program, suite: 'unit')
endforeach
