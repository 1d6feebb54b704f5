# effectc_add_shadermap(<name> [SOURCES <effect, material or folder>...]
#                       [OUTPUT <file>] [TARGETS <target>...] [INCLUDE_DIRECTORIES <folder>...]
#                       [DEFINITIONS <NAME[=VALUE]>...] [OPTIONS <argument>...] [EXCLUDE_FROM_ALL])
#
# SOURCES defaults to the inputs of the effectc.json in the current source folder.
# Adds a target that builds one archive: OUTPUT, or <name>.shadermap, in the current binary folder.
# The target's SHADERMAP_FILE property holds its path. In a cross build, set EFFECTC_EXECUTABLE to
# the host's effectc.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25) # DEPFILE with Makefiles

function(effectc_add_shadermap name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "OUTPUT"
    "SOURCES;TARGETS;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "effectc_add_shadermap(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_SOURCES AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/effectc.json")
    message(FATAL_ERROR "effectc_add_shadermap(${name}): give SOURCES, or put an effectc.json in this folder")
  endif()

  if(TARGET effectc::effectc AND NOT EFFECTC_EXECUTABLE AND NOT CMAKE_CROSSCOMPILING)
    get_target_property(EFFECTC_EXECUTABLE effectc::effectc IMPORTED_LOCATION)
  endif()
  find_program(EFFECTC_EXECUTABLE effectc REQUIRED NO_CMAKE_FIND_ROOT_PATH)

  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${name}.shadermap")
  endif()
  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  # Paths are absolute, so that the depfile's are: CMake reads relative ones against another folder.
  set(arguments "")
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/effectc.json")
    list(APPEND arguments --project "${CMAKE_CURRENT_SOURCE_DIR}/effectc.json")
  endif()
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    list(APPEND arguments "${source}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND arguments -I "${folder}")
  endforeach()
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  if(DEFINED arg_TARGETS)
    list(JOIN arg_TARGETS "," targets)
    list(APPEND arguments --target "${targets}")
  endif()

  # With Makefiles, CMake 3.25 adds each depfile to its record of the earlier ones, so one deleted
  # header would run the command for ever. Without that record it reads the depfile afresh.
  set(forget "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(forget COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/compiler_depend.internal")
  endif()

  # An unchanged archive keeps its time, so the stamp is what tells Make that the command has run.
  set(state "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.effectc")
  add_custom_command(
    OUTPUT "${state}.stamp" "${output}"
    COMMAND "${EFFECTC_EXECUTABLE}" build ${arguments} ${arg_DEFINITIONS} ${arg_OPTIONS}
            -o "${output}" --depfile "${state}.d" --stamp "${state}.stamp"
    ${forget}
    DEPENDS "${EFFECTC_EXECUTABLE}"
    DEPFILE "${state}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling shaders into ${arg_OUTPUT}"
    VERBATIM)

  set(all ALL)
  if(arg_EXCLUDE_FROM_ALL)
    set(all "")
  endif()
  add_custom_target(${name} ${all} DEPENDS "${state}.stamp" "${output}")
  set_target_properties(${name} PROPERTIES SHADERMAP_FILE "${output}")
endfunction()

cmake_policy(POP)
