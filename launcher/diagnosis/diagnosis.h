#pragma once

#include "job/observer.h"

extern const struct observer diagnosis_observer;
