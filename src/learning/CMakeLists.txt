layer(learning USES util store search LIBRARIES dep::json)
