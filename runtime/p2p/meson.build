runtime_sources += files(
  'arrive.c', 'buffered.c', 'exchange.c', 'match.c', 'peer.c', 'probe.c', 'progress.c',
  'receive.c', 'request.c', 'routes.c', 'send.c', 'wait.c',
)
