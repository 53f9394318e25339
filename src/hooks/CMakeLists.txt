layer(hooks USES commands WITH_JSON)
