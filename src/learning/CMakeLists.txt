layer(learning USES util git store search LIBRARIES dep::json)
