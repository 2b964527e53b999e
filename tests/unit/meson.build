# Each file is one program of Check tests on the library's insides, in a single process.
unit_main = static_library('unit_main', 'main.c', dependencies: check_dep)

foreach name : ['cores', 'datatype', 'match', 'parcels', 'parsers', 'ring', 'spare', 'yield']
  program = executable(name, name + '.c', link_with: unit_main,
                       dependencies: [runtime_dep, check_dep], build_by_default: false)
  test(name, program, suite: name == 'ring' ? ['unit', 'threads'] : 'unit', timeout: 120)
endforeach
