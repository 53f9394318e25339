layer(hooks USES session)
