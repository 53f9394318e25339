layer(session USES learning conversations map)
