glass_sources += files('main.c', 'measure.c', 'report.c')
