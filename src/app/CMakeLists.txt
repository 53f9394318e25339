layer(app USES util store clients state recall)
target_link_libraries(bellek_app PUBLIC dep::json)
