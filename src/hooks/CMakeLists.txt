layer(hooks USES app)
