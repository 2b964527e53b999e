api_sources += files('error.c', 'handle.c', 'inquiry.c')
