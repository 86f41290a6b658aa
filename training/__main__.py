"""Rebuild the shipped weights: python -m training"""

import argparse
import math
from functools import partial
from pathlib import Path

import cv2
import torch

from msoinn_ros.vision.network import WEIGHTS
from training import aligner, descriptor, finder, inputs
from training.fitting import export, fit
from training.stock import Stock

RECIPES = {"finder": finder, "aligner": aligner, "descriptor": descriptor}
STATES = Path("build/training")  # the descriptor learns from the aligner that is kept here


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=RECIPES, nargs="+", default=list(RECIPES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--length", type=float, default=1.0, help="a factor on the steps")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="folder for the ONNX files")
    arguments = parser.parse_args()

    cv2.setNumThreads(0)  # drawing forks, which threads would not survive
    torch.set_flush_denormal(True)
    for folder in (arguments.out, STATES):
        folder.mkdir(parents=True, exist_ok=True)
    inputs.check()
    for name, recipe in RECIPES.items():
        if name not in arguments.only:
            continue
        print(f"Training the {name}", flush=True)
        variety = min(arguments.length, 2)
        stock = Stock(arguments.seed, math.ceil(recipe.FAMILIES * variety))
        torch.manual_seed(arguments.seed)
        network = recipe.build()
        next_loss = partial(recipe.loss, network, stock, recipe.BATCH)
        if recipe is descriptor:
            trained = aligner.build().eval()
            trained.load_state_dict(torch.load(STATES / "aligner.pt"))
            next_loss = partial(next_loss, aligner=trained)
        fit(network, next_loss, math.ceil(recipe.STEPS * arguments.length))
        torch.save(network.state_dict(), STATES / f"{name}.pt")
        export(network, recipe.SIDE, arguments.out / f"{name}.onnx.gz")


if __name__ == "__main__":
    main()
