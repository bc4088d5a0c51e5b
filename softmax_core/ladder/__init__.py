"""The usual ladder of MNIST models, from softmax regression to LeNet-5."""
