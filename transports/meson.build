# shm and tcp are part of the library.
transport_sources = files(
  'shm/ring.c', 'shm/segment.c', 'shm/shm.c', 'shm/socket_name.c',
  'tcp/address.c', 'tcp/connection.c', 'tcp/frames.c', 'tcp/stream.c', 'tcp/tcp.c',
)
