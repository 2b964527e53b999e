# shm, tcp and the emulated link are part of the library.
transport_sources = files(
  'link/link.c',
  'shm/ring.c', 'shm/segment.c', 'shm/shm.c', 'shm/socket_name.c',
  'tcp/address.c', 'tcp/connection.c', 'tcp/frames.c', 'tcp/stream.c', 'tcp/tcp.c',
)
