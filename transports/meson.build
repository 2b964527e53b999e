# The table of transports. A row is all that the rest of Glass needs: the build, --transport and its
# help, `glass info`, `glass bench` and the tests go by it.
#
#   about     its line in the help
#   sources   one of them defines `const struct transport NAME_transport`
#   local     it reaches only the ranks of one host
#   option    what the help calls the text after a colon, if it takes any
#   library   makes it a plug-in, and a feature in meson_options.txt; `package` has that library
#   flag      chooses it, so that --transport does not
#   tested    the ways to run the contract on any machine, if not by its name alone
rdma_sources = files('rdma/bulk.c', 'rdma/channel.c', 'rdma/contact.c', 'rdma/rdma.c', 'rdma/slots.c')
transports = {
  'shm': {
    'about': 'shared memory', 'local': true,
    'sources': files('shm/cells.c', 'shm/doorbell.c', 'shm/parcels.c', 'shm/ring.c',
                     'shm/segment.c', 'shm/shm.c', 'shm/single_copy.c'),
  },
  'tcp': {
    'about': 'TCP sockets',
    'sources': files('tcp/address.c', 'tcp/connection.c', 'tcp/frames.c', 'tcp/heartbeat.c',
                     'tcp/stream.c', 'tcp/tcp.c'),
  },
  'verbs': {
    'about': 'InfiniBand or RoCE', 'tested': [],
    'library': 'libibverbs', 'package': 'libibverbs-dev',
    'sources': rdma_sources + files('verbs/pairs.c', 'verbs/port.c', 'verbs/verbs.c'),
  },
  'ofi': {
    'about': 'any provider of libfabric', 'option': 'PROVIDER', 'tested': ['ofi:tcp', 'ofi:shm'],
    'library': 'libfabric', 'package': 'libfabric-dev',
    'sources': rdma_sources + files('ofi/ofi.c', 'ofi/provider.c', 'ofi/reach.c'),
  },
}
if has_simulation
  transports += {'simulated': {
    'flag': '--link', 'tested': [],
    'sources': files('simulated/busy.c', 'simulated/seat.c', 'simulated/simulated.c'),
  }}
endif

transport_sources = files('automatic.c', 'load.c', 'routes.c', 'support.c')
rows = ''
built_in = ''
help = ''
choices = []
foreach name, row : transports
  if 'flag' not in row
    choices += name
    rows += '{"@0@", "@1@", @2@, @3@}, '.format(name, row.get('package', ''), row.get('local', false),
                                                'option' in row)
    help += '\\n  @0@@1@: @2@@3@'.format(name, 'option' in row ? '[:' + row['option'] + ']' : '',
                                         row['about'], 'local' in row ? ', within a host' : '')
  endif
  if 'library' not in row
    transport_sources += row['sources']
    built_in += 'EACH(@0@) '.format(name)
  endif
endforeach
configure_file(output: 'table.h', configuration: {
  'TRANSPORT_ROWS': rows, 'BUILT_IN_TRANSPORTS(EACH)': built_in, 'TRANSPORT_HELP': '"' + help + '"',
  'TRANSPORT_NAMES': '"' + ', '.join(choices) + '"',
})

# A plug-in calls the library as a built-in transport does, but only these names. They are exported
# with a prefix, so that they cannot clash with those of the user's program.
plugin_imports = []
plugin_exports = []
foreach name : ['job', 'job_fail', 'job_fence', 'job_lookup', 'job_publish', 'allocate_array',
                'duplicate', 'format_text', 'setting_number', 'setting_text', 'address_choose',
                'tcp_transport', 'connection_look_up', 'connection_lost', 'random_bytes',
                 'watch_descriptor']
  plugin_imports += '-D@0@=glass_@0@'.format(name)
  plugin_exports += '-Wl,--undefined=@0@,--defsym=glass_@0@=@0@'.format(name)
endforeach
