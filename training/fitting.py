"""What the three networks share: layers, the optimiser, the training loop and the export."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

Sample = TypeVar("Sample")


def convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    """Convolution, normalisation and ReLU. The kernel is wider where it reads the image."""
    size = stride + 2 if inputs == 3 else 3
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, 1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(True),
    )


class Residual(nn.Module):
    """A convolution whose result is added to its input."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.change = convolution(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.change(features)


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised steps (Jordan et al., 2024), for kernels of any rank."""

    def __init__(self, weights: list[Tensor], rate: float, decay: float) -> None:
        super().__init__(weights, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.08)
            step = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1).bfloat16()
            step /= step.norm() + 1e-7
            for _ in range(4):
                gram = step @ step.T
                step = 3.4445 * step + (2.0315 * gram @ gram - 4.775 * gram) @ step
            weight.mul_(1 - group["lr"] * group["decay"])
            weight.sub_(step.view(weight.shape), alpha=group["lr"])


def replay(draw: Callable[[], Sample], rng: Random, count: int) -> Iterator[list[Sample]]:
    """Yield batches of which only a third is new, for drawing costs more than learning."""
    recent: deque[Sample] = deque(maxlen=60 * count)
    while True:
        new = [draw() for _ in range(count // 3)]
        recent.extend(new)
        yield new + rng.choices(recent, k=count - len(new))


def as_batch(images: list[np.ndarray]) -> Tensor:
    """Stack (h, w, 3) float32 images as a channels-last tensor."""
    return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2)


def run(network: nn.Module, images: Tensor) -> Tensor:
    """Run a network in bfloat16, which trains twice as fast where the CPU has it."""
    with torch.autocast("cpu"):
        return network(images).float()


def fit(network: nn.Module, next_loss: Callable[[], Tensor], steps: int) -> None:
    """Minimise `next_loss`, which draws a fresh batch at each call."""
    network.to(memory_format=torch.channels_last).train()
    *hidden, last = [weight for weight in network.parameters() if weight.ndim > 1]
    others = [last, *(weight for weight in network.parameters() if weight.ndim == 1)]
    optimisers = [Muon(hidden, 0.015, 0.03), torch.optim.AdamW(others, 0.003, weight_decay=0)]

    def pace(step: int) -> float:
        return min((step + 1) / 40, 1, 1.4 * (1 - step / steps) + 0.005)

    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, pace) for optimiser in optimisers]
    losses, interval = [], math.ceil(steps / 20)
    for step in range(1, steps + 1):
        loss = next_loss()
        loss.backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        losses.append(loss.item())
        if step % interval == 0:
            mean = np.mean(losses[-interval:])
            print(
                f"step {step}/{steps}  loss {mean:.4f}  CPU {time.process_time():.0f} s", flush=True
            )


def export(network: nn.Module, side: int, path: Path) -> None:
    """Write ONNX that OpenCV 4.5.4 reads."""
    network.to(memory_format=torch.contiguous_format).eval()
    torch.onnx.export(
        network, (torch.zeros(1, 3, side, side),), path, opset_version=11, dynamo=False
    )
