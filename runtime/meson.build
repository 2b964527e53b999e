subdir('base')

# From the bottom layer to the top; each adds its files.
runtime_sources = []
foreach layer : ['observe', 'object', 'p2p', 'coll', 'comm', 'io', 'api']
  subdir(layer)
endforeach

# Prefetching for a write is an instruction that every x86-64 accepts. Packing neighbouring fields
# into vector registers only slows the message path; loops are still vectorised.
tuning = cc.get_supported_arguments('-mprfchw', '-fno-tree-slp-vectorize', '-fno-plt')

# The library's insides, for the unit tests and the glass command.
runtime = static_library('runtime', runtime_sources, transport_sources, base_sources,
                         include_directories: runtime_includes, c_args: tuning)
runtime_dep = declare_dependency(link_whole: runtime, include_directories: runtime_includes)

exports = meson.current_source_dir() / 'exports.map'
libmpi = shared_library('mpi_abi', link_whole: runtime, soversion: 1, install: true,
                        link_args: ['-Wl,--version-script=' + exports], link_depends: exports)
mpi_dep = declare_dependency(link_with: libmpi, include_directories: public_includes)
