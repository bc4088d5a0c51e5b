"""Fitted models: predicting, explaining, saving and loading."""
