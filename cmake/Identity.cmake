# identify_sources(VARIABLE) generates the C file that defines the hashes of src/base/identity.h, and puts its path in
# VARIABLE. The build runs this file as a script whenever one of the hashed files changes.

function(list_identified root)
  file(GLOB_RECURSE CODE ${ARGN} RELATIVE ${root} ${root}/src/*.c ${root}/src/*.h)
  file(GLOB_RECURSE SEMANTICS ${ARGN} RELATIVE ${root} ${root}/semantics/*.sem ${root}/specs/*)
  set(CODE ${CODE} PARENT_SCOPE)
  set(SEMANTICS ${SEMANTICS} PARENT_SCOPE)
endfunction()

function(identify_sources variable)
  list_identified(${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS)
  set(output ${PROJECT_BINARY_DIR}/identity.c)
  # Removing a file leaves none that is newer, but changes this list.
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${CODE};${SEMANTICS}")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -Doutput=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${CODE} ${SEMANTICS} ${output}.list
    VERBATIM)
  set(${variable} ${output} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  list_identified(${root})
  set(text "#include \"base/identity.h\"\n\n")
  foreach(part CODE SEMANTICS)
    set(hashes "")
    foreach(path IN LISTS ${part})
      file(SHA256 ${root}/${path} hash)
      string(APPEND hashes "${path} ${hash}\n")
    endforeach()
    string(SHA256 hash "${hashes}")
    string(APPEND text "const char IDENTITY_OF_${part}[] = \"${hash}\";\n")
  endforeach()
  file(WRITE ${output} "${text}")
endif()
