"""The parameters of the cameras and of the listeners to other topics."""

from dataclasses import dataclass

from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import Settings, parameter


@dataclass(frozen=True)
class CameraSettings(Settings):
    topic: str = parameter(
        "camera/image_raw",
        "The Image or CompressedImage topic. TOPIC/compressed is used if it alone is there.",
    )
    finder: str = parameter(
        "network", "`none` takes the whole frame as the sign.", choices=("network", "none")
    )
    descriptor: str = parameter("network", "`network`, `pixels` or the path of an ONNX model.")
    period: float = parameter(
        0.0, "Least seconds between the frames that are used.", within=(0, 0.5)
    )


@dataclass(frozen=True)
class VectorSettings(Settings):
    topic: str = parameter("", "The topic, of any message type.")
    fields: tuple[str, ...] = parameter(
        (), "Its numbers or arrays of numbers, such as `wrench.force.x` or `data`."
    )
    period: float = parameter(0.02, "Seconds between the readings passed on.", within=(0, 0.5))

    def check(self) -> None:
        for name in ("topic", "fields"):
            if not getattr(self, name):
                raise MsoinnError(f"{name} is empty; a listener needs a topic and its fields")
