layer(app USES util store clients state recall learning git code map steering)
target_link_libraries(bellek_app PUBLIC dep::json)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(bellek_app PRIVATE ${parts})
