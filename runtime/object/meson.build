subdir('datatype')
runtime_sources += files('comm.c', 'errhandler.c', 'errorcode.c', 'handle.c', 'object.c')
