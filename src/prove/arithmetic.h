// Decides a formula over the integers, where wide products and quotients are easy. It takes each path through the
// formula's conditions (path.h), and asks whether one on which the formula is true can happen (lattice.h).
#pragma once

#include "prove/meter.h"
#include "prove/path.h"
#include "prove/problem.h"

// `next` starts empty. After the reason OUT_OF_TIME, it is where another call goes on.
Answer arithmetic_search(const Problem *problem, Decisions *next, Meter *meter);
