"""The model: softmax, its loss and its derivatives."""
