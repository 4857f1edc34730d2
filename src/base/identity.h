// Hashes of what this program was built from. The build generates them.
#pragma once

extern const char IDENTITY_OF_CODE[];      // Of the C files.
extern const char IDENTITY_OF_SEMANTICS[]; // Of semantics/ and specs/.
