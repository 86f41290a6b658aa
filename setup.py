"""Packaging, for colcon and for pip."""

from glob import glob

from setuptools import find_packages, setup

NAME = "msoinn_ros"

setup(
    name=NAME,
    version="0.1.0",
    description="Teach a robot arm by showing it signs: M-SOINN clustering and association",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed", "vision/weights/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
        (f"share/{NAME}/config", glob("config/*.yaml")),
    ],
    entry_points={"console_scripts": ["msoinn = msoinn_ros.cli:main"]},
)
