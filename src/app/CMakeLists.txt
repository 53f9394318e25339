layer(app USES util store clients state recall learning git)
target_link_libraries(bellek_app PUBLIC dep::json)
