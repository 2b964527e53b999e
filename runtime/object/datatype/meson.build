runtime_sources += files('buffer.c', 'builder.c', 'datatype.c', 'layout.c', 'overlap.c',
                         'predefined.c', 'signature.c', 'walk.c')
