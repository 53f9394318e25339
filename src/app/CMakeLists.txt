layer(app USES util store clients state recall learning git code map)
target_link_libraries(bellek_app PUBLIC dep::json)
