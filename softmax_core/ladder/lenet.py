"""LeNet-5's layers, with today's ReLU, batch normalisation and augmentation. Needs PyTorch."""

from typing import Any, Self

import numpy as np
import torch
from torch import nn

from softmax_core.arrays import Floats, Ints

BATCH = 128
DIGITS_PER_EPOCH = 1500  # More data supports longer training: 40 epochs on all of MNIST.
FEWEST_EPOCHS = 6


def _jiggled(images: Any) -> Any:
    """Each image slightly turned, sheared, scaled and moved."""
    affine = torch.eye(2, 3) + torch.randn(len(images), 2, 3) * torch.tensor([0.08, 0.08, 0.06])
    grid = nn.functional.affine_grid(affine, list(images.shape), align_corners=False)
    return nn.functional.grid_sample(images, grid, align_corners=False)


class LeNet:
    def fit(self, X: Floats, y: Ints) -> Self:
        torch.manual_seed(0)
        self.network = nn.Sequential(
            *(nn.Conv2d(1, 6, 5, padding=2), nn.MaxPool2d(2), nn.BatchNorm2d(6), nn.ReLU()),
            *(nn.Conv2d(6, 16, 5), nn.MaxPool2d(2), nn.BatchNorm2d(16), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(400, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)),
        ).to(memory_format=torch.channels_last)
        images, labels = torch.tensor(X).view(-1, 1, 28, 28), torch.tensor(y)
        epochs, batches = max(FEWEST_EPOCHS, len(y) // DIGITS_PER_EPOCH), -(-len(y) // BATCH)
        optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.006, epochs * batches)
        for _ in range(epochs):
            for rows in torch.randperm(len(y)).tensor_split(batches):
                scores = self.network(_jiggled(images[rows]))
                optimiser.zero_grad()
                nn.functional.cross_entropy(scores, labels[rows], label_smoothing=0.05).backward()
                optimiser.step()
                schedule.step()
        self.network.eval()
        return self

    def predict(self, X: Floats) -> Ints:
        with torch.inference_mode():
            batches = torch.tensor(X).view(-1, 1, 28, 28).split(500)
            return np.concatenate([self.network(batch).argmax(dim=1).numpy() for batch in batches])
