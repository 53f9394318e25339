layer(map USES util git store search code)
