cmake_minimum_required(VERSION 3.20)
project(isel-verify VERSION 0.1.0 LANGUAGES C)

option(ISEL_VERIFY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ISEL_VERIFY_FUZZ "Build the fuzzer, which needs Clang" OFF)
option(ISEL_VERIFY_TESTS "Build the tests" OFF)
option(ISEL_VERIFY_WERROR "Make warnings errors" ${ISEL_VERIFY_TESTS})

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Assertions stay on in every build: a broken invariant must cost an `unknown`, and never give a `proved`.
add_compile_options(-UNDEBUG -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes)
if(ISEL_VERIFY_WERROR)
  add_compile_options(-Werror)
endif()
if(ISEL_VERIFY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(ISEL_VERIFY_SANITIZE)
  # A position-independent program would relocate all of the sanitizers' tables whenever it starts.
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -fno-pie)
  add_link_options(-fsanitize=address,undefined -no-pie)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -g1)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Identity.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.c$")
embed_files(embedded "semantics/*.sem" "specs/*" "patterns/*.isel" "src/report/page/*" "src/cli/*.bash")
identify_sources(identity)

add_library(isel STATIC ${sources} ${embedded} ${identity})
target_include_directories(isel PUBLIC src)
target_compile_definitions(isel PUBLIC _GNU_SOURCE ISEL_VERIFY_VERSION="${PROJECT_VERSION}")
target_link_libraries(isel PUBLIC PkgConfig::LIBRARIES PkgConfig::CACHING llvm)

add_executable(isel-verify src/cli/main.c)
target_link_libraries(isel-verify PRIVATE isel)

include(cmake/Install.cmake)

if(ISEL_VERIFY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
