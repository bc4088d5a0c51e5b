"""Start here: the walk-through for someone who has never heard of softmax."""
