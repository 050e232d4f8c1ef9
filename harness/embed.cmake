# Writes OUTPUT for embedded.cpp: the VERSION, the COMPILER, and the commit and the files found in ROOT.
cmake_minimum_required(VERSION 3.25)

if(EXISTS ${ROOT}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${ROOT}
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()

# Sets a variable to an initialiser for each file: a part of its name, and its text.
function(embed variable pattern part)
  file(GLOB files ${ROOT}/${pattern})
  foreach(file IN LISTS files)
    cmake_path(GET file ${part} name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"text(${text})text\"},\n")
  endforeach()
  set(${variable} "${entries}" PARENT_SCOPE)
endfunction()
embed(configs experiments/*.toml STEM)
embed(sources harness/plugins/c/* FILENAME)

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
constexpr Build build{"@VERSION@", "@commit@", "@COMPILER@"};
constexpr EmbeddedFile configs[] = {
@configs@};
constexpr EmbeddedFile sources[] = {
@sources@};
]])
