// The inputs on which an instance is run.
#pragma once

#include "conform/instance.h"

// Sets the window and the trials of an instance that is laid out. There are fewer than `count`, and perhaps none, if
// its addresses cannot be brought to the oracle's page.
void trials_create(Instance *instance, size_t count, Random *random);
