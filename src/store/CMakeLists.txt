layer(store USES util git LIBRARIES dep::cmark dep::toml dep::yaml)
