"""The commander's parameters that say what the arm must keep clear of."""

from dataclasses import dataclass

from msoinn_ros.parameters import Settings, parameter


@dataclass(frozen=True)
class CollisionSettings(Settings):
    check_collisions: bool = parameter(True, "Check every move before it starts.")
    stay_on_map: bool = parameter(False, "Go only where the arm has been before.")
