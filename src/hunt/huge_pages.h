// Puts heaps on transparent huge pages, where the system allows that. It changes nothing but the speed.
//
// A campaign forks and starts llc some ten times a second. With small pages, each fork copies the worker's page tables,
// each page faults again after it, and llc faults in a heap of its own.
#pragma once

// For the programs that this process starts, unless the user tunes the C library.
void huge_pages_for_programs(void);
// For what this process and its forks allocate from now on.
void huge_pages_for_heap(void);
