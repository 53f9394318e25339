layer(store USES util git LIBRARIES dep::toml dep::yaml)
