"""Packaging, for colcon and for pip."""

from glob import glob

from setuptools import find_packages, setup

NAME = "msoinn_ros"

# The live nodes run on apt's packages alone, so all else is an extra and nothing forces an upgrade.
TOOLS = [
    "numba",
    "rosbags>=0.11.6",
    "mcap>=1.7",
    "tqdm",
    "joblib>=1.3",
    "matplotlib",
    "Pillow>=10.1",
    "aiohttp>=3.8,<4",
]
NODES = "camera_features camera_learner joint_listener arm_learner associator arm_commander"
MESSAGES = ["sensor-msgs", "trajectory-msgs", "nav-msgs", "diagnostic-msgs", "std-srvs"]


def without_ros(distribution: str) -> list[str]:
    """Return everything for a machine with no ROS installation."""
    wheels = [f"ros-{distribution}-{name}" for name in ["rclpy[fastrtps]", *MESSAGES]]
    # Recent builds of pinocchio need NumPy 2, and Python 3.10 stands for Humble's NumPy 1.
    wheels.append("pin>=3; python_version > '3.10'")
    # The PyPI port of cv_bridge fails on OpenCV 5 and on NumPy 2.3.
    return [*TOOLS, *wheels, "cv-bridge", "opencv-python-headless>=4.5.4,<5", "numpy<2.3"]


setup(
    name=NAME,
    version="0.1.0",
    description="Teach a robot arm by showing it signs: M-SOINN clustering and association",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={
        NAME: ["py.typed", "vision/weights/*", "simulation/world/*", "report/assets/*"],
        f"{NAME}.web": ["page/*.*", "page/*/*"],
    },
    install_requires=["numpy", "PyYAML"],
    extras_require={
        "tools": TOOLS,
        "standalone": without_ros("jazzy"),
        "standalone-kilted": without_ros("kilted"),
        "test": [
            "pytest>=7",
            "pytest-xdist",
            "hypothesis",
            "dask[distributed]",
            "example-robot-data>=6",
            "playwright",
            "scikit-learn>=1.6; python_version > '3.10'",
            "river; python_version > '3.10'",
        ],
        "lint": ["ruff", "mypy", "types-PyYAML"],
    },
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/hook", ["resource/command.dsv"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
        (f"share/{NAME}/config", glob("config/*.yaml")),
    ],
    entry_points={
        "console_scripts": [
            "msoinn = msoinn_ros.cli:main",
            *(f"{node} = msoinn_ros.cli:node" for node in NODES.split()),
        ]
    },
)
