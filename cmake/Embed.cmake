# embed_files(VARIABLE PATTERN...) generates the C file that defines EMBEDDED_FILES (src/base/files.h) from the files
# that match, and puts its path in VARIABLE. The assembler includes their bytes, so an edit recompiles only that file.

function(embed_files variable)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  list(SORT paths)
  set(index 0)
  foreach(path IN LISTS paths)
    set(file ${PROJECT_SOURCE_DIR}/${path})
    set(start embedded_${index})
    string(APPEND data "__asm__(\".pushsection .rodata; ${start}: .incbin \\\"${file}\\\"; ${start}_end: .popsection\");\n"
                       "extern const char ${start}[], ${start}_end[];\n")
    string(APPEND table "    {\"${path}\", ${start}, ${start}_end},\n")
    list(APPEND files ${file})
    math(EXPR index "${index} + 1")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/embedded.c)
  file(CONFIGURE OUTPUT ${output} @ONLY
       CONTENT "#include \"base/files.h\"\n\n@data@\nconst EmbeddedFile EMBEDDED_FILES[] = {\n@table@    {0},\n};\n")
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${files}")
  set(${variable} ${output} PARENT_SCOPE)
endfunction()
