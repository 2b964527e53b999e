runtime_sources += files('arguments.c', 'call.c')

# Files that define MPI functions. Each is compiled inside a generated file that adds the PMPI_
# names and the large-count twins.
api_sources = files('init.c')
foreach chapter : ['p2p', 'datatype', 'collective', 'communicator', 'environment', 'io']
  subdir(chapter)
endforeach

generate = find_program('generate.py')
mpi_h = meson.project_source_root() / 'include/mpi.h'
twins = generator(generate, output: '@BASENAME@_twins.c',
                  arguments: ['twins', mpi_h, '@INPUT@', '@OUTPUT@'])
runtime_sources += twins.process(api_sources, preserve_path_from: meson.current_source_dir())
runtime_sources += custom_target(input: mpi_h, output: 'refused.c',
                                 command: [generate, 'refused', '@INPUT@', '@OUTPUT@'])
