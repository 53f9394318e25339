# What an installation and the archive hold. The binary needs none of the rest, and finds nothing by path.
include(GNUInstallDirs)
install(TARGETS bellek)
install(FILES README.md LICENSE THIRD_PARTY_NOTICES.md TYPE DOC)
install(FILES data/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/data)
install(DIRECTORY docs TYPE DOC)

# The libraries' notices, as dependency() and add_grammars() found them.
get_property(notices GLOBAL PROPERTY BELLEK_NOTICES)
foreach(notice ${notices})
  string(REGEX MATCH "^([^=]+)=(.*)$" matched ${notice})
  file(REAL_PATH ${CMAKE_MATCH_2} source)
  install(FILES ${source} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${CMAKE_MATCH_1}.txt)
endforeach()

# generated(FILE FOLDER ARGUMENT...) installs what the binary prints for the arguments, so that the manual
# and the completions come from the same table as the parser.
function(generated file folder)
  set(output ${PROJECT_BINARY_DIR}/generated/${file})
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/generated\")
                execute_process(COMMAND \"$<TARGET_FILE:bellek>\" ${ARGN} OUTPUT_FILE \"${output}\"
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${output} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  generated(bellek.1 ${CMAKE_INSTALL_MANDIR}/man1 man)
  generated(bellek ${CMAKE_INSTALL_DATADIR}/bash-completion/completions "completions bash")
  generated(_bellek ${CMAKE_INSTALL_DATADIR}/zsh/site-functions "completions zsh")
  generated(bellek.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d "completions fish")
endif()

string(TOLOWER "bellek-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
