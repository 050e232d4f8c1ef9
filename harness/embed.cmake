# Writes OUTPUT for embedded.cpp: the VERSION, the COMPILER, and the commit and the configs found in ROOT.
cmake_minimum_required(VERSION 3.25)

if(EXISTS ${ROOT}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${ROOT}
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()

file(GLOB configs ${ROOT}/experiments/*.toml)
foreach(config IN LISTS configs)
  cmake_path(GET config STEM LAST_ONLY name)
  file(READ ${config} text)
  string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
constexpr Build build{"@VERSION@", "@commit@", "@COMPILER@"};
constexpr BuiltInConfig configs[] = {
@entries@};
]])
