"""Rebuild the shipped weights: python -m training"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import cv2
import torch

from msoinn_ros.vision.network import WEIGHTS
from training import aligner, descriptor, finder
from training.fitting import export

STEPS = {"finder": 7000, "aligner": 6000, "descriptor": 6000}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=STEPS, help="train just this network")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--length", type=float, default=1.0, help="a factor on the number of steps")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="folder for the ONNX files")
    arguments = parser.parse_args()

    torch.set_num_threads(1)  # sums in a fixed order, so that a run can be repeated
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    arguments.out.mkdir(parents=True, exist_ok=True)
    recipes: dict[str, tuple[Callable[[Random, int], torch.nn.Module], int]] = {
        "finder": (finder.train, finder.SIDE),
        "aligner": (partial(aligner.train, finder=arguments.out / "finder.onnx"), aligner.SIDE),
        "descriptor": (descriptor.train, descriptor.SIDE),
    }
    for name in [arguments.only] if arguments.only else STEPS:
        print(f"Training the {name}", flush=True)
        train, side = recipes[name]
        torch.manual_seed(arguments.seed)
        network = train(Random(arguments.seed), round(STEPS[name] * arguments.length))
        export(network, side, arguments.out / f"{name}.onnx")


if __name__ == "__main__":
    main()
