layer(learning USES recall LIBRARIES dep::json)
