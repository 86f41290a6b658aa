"""What the three networks share: layers, the optimiser, the training loop and the export."""

import copy
import gzip
import io
import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn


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

    def __init__(self, weights: list[Tensor], decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.08)
            step = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1)
            step /= step.norm() + 1e-7
            for _ in range(4):
                gram = step @ step.T
                step = step.addmm(
                    gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), step, beta=3.4445
                )
            weight.mul_(1 - group["lr"] * group["decay"])
            weight.sub_(step.reshape(weight.shape) * group["lr"])


def run(network: nn.Module, images: Tensor) -> Tensor:
    return network(images.contiguous(memory_format=torch.channels_last))


def fit(network: nn.Module, next_loss: Callable[[], Tensor], steps: int) -> None:
    """Minimise `next_loss`, which draws a fresh batch at each call."""
    network.to(memory_format=torch.channels_last).train()
    *hidden, last = [weight for weight in network.parameters() if weight.ndim > 1]
    others = [last, *(weight for weight in network.parameters() if weight.ndim == 1)]
    optimisers = {Muon(hidden, 0.03): 0.012, torch.optim.AdamW(others, weight_decay=0): 0.003}
    losses, start = [], time.monotonic()
    for step in range(1, steps + 1):
        loss, progress = next_loss(), step / steps
        loss.backward()
        for optimiser, rate in optimisers.items():
            pace = min(progress / 0.02, 1, 1.3 * (1 - progress) + 0.003)
            optimiser.param_groups[0]["lr"] = pace * rate
            optimiser.step()
            optimiser.zero_grad()
        losses.append(loss.item())
        if step % math.ceil(steps / 10) == 0:
            seconds = time.monotonic() - start
            print(f"step {step}/{steps}  loss {np.mean(losses):.4f}  {seconds:.0f} s", flush=True)
            losses.clear()
    network.eval()


def export(network: nn.Module, side: int, path: Path) -> None:
    """Write gzipped ONNX that OpenCV 4.5.4 reads, which rules out half precision."""
    plain = copy.deepcopy(network).to(memory_format=torch.contiguous_format)
    written, example = io.BytesIO(), torch.zeros(1, 3, side, side)
    torch.onnx.export(plain, (example,), written, opset_version=11, dynamo=False)
    model = onnx.load_from_string(written.getvalue())
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and len(weights.dims) > 1:
            bits = np.frombuffer(weights.raw_data, np.uint32)
            weights.raw_data = ((bits + 0x8000) & 0xFFFF0000).tobytes()  # bfloat16, which halves it
    path.write_bytes(gzip.compress(model.SerializeToString(), mtime=0))
