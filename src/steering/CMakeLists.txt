layer(steering USES recall)
