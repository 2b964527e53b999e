glass_sources += files('play.c', 'predict.c', 'script.c')

# Nothing refers to this file, which works by a constructor, so the linker would leave it out.
glass_sources += files('../../../runtime/object/datatype/predefined.c')
