layer(workspace USES util git store encoder clients state)
target_link_libraries(bellek_workspace PUBLIC dep::json)
