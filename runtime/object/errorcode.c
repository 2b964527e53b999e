#include "object/errorcode.h"
