layer(steering USES util store search clients state)
