layer(util LIBRARIES dep::cmark dep::md dep::pcre2 dep::rapidjson dep::sqlite dep::utf8proc dep::xxhash)
target_link_libraries(bellek_util PUBLIC dep::expected dep::fmt Threads::Threads)
