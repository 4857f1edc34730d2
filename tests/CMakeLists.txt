# Each unit/NAME_test.c is a cmocka program. Each folder of lit/ is a suite of tests of the command line.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS unit/*.c)
list(FILTER support EXCLUDE REGEX "_test\\.c$")
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC isel PkgConfig::CMOCKA)

file(GLOB programs CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_compile_definitions(select_intrinsics_test
                           PRIVATE WITHOUT_RULES="${CMAKE_CURRENT_SOURCE_DIR}/unit/intrinsics_without_rules.txt")
target_compile_definitions(parsers_test PRIVATE FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/inputs")

# Half of llvm-tblgen's time on a small backend goes to the intrinsics of targets that are not modelled. These hide them.
foreach(target AMDGPU BPF DirectX LoongArch Mips NVVM PowerPC RISCV SPIRV SystemZ VE WebAssembly XCore)
  file(CONFIGURE OUTPUT include/llvm/IR/Intrinsics${target}.td CONTENT "")
endforeach()

find_program(LIT NAMES lit lit.py PATHS ${llvm_bindir} ${llvm_bindir}/../build/utils/lit NO_DEFAULT_PATH)
find_program(LIT lit REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true lit/*)
foreach(suite IN LISTS suites)
  get_filename_component(name ${suite} NAME)
  if(IS_DIRECTORY ${suite} AND NOT name STREQUAL "__pycache__")
    add_test(NAME lit_${name} COMMAND ${LIT} --verbose --workers 1 --param build=${PROJECT_BINARY_DIR}
                                      --param llvm=${llvm_bindir} --param sanitize=${ISEL_VERIFY_SANITIZE} ${suite})
  endif()
endforeach()
# The longest start first, so that none is left to run alone at the end.
set_tests_properties(lit_validate PROPERTIES COST 2)
set_tests_properties(lit_conform lit_gate lit_hunt lit_select lit_since lit_superopt lit_tablegen lit_targets
                     PROPERTIES COST 1)

# Every build compiles the fuzzer, so that it does not rot, but only Clang can link it.
add_library(fuzzer_entry OBJECT fuzz/fuzzer.c)
target_link_libraries(fuzzer_entry PUBLIC test_support)
if(ISEL_VERIFY_FUZZ)
  add_executable(fuzzer $<TARGET_OBJECTS:fuzzer_entry>)
  target_link_libraries(fuzzer PRIVATE test_support)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=child_run)
endif()
