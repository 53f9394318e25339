layer(steering USES util store search clients state LIBRARIES dep::utf8proc)
