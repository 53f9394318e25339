layer(health USES learning conversations map)
