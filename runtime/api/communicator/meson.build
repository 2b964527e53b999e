api_sources += files('cartesian.c', 'comm.c', 'create.c', 'graph.c', 'group.c')
