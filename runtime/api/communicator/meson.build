api_sources += files('comm.c')
