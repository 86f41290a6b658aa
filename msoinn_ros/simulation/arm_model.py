"""Give the arm's description what only Gazebo needs: servos, sensors and a place in the world."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msoinn_ros.simulation.arm_geometry import ARM, FINGERS, MOUNT, URDF, WRIST_CAMERA
from msoinn_ros.simulation.sdf import add, add_servo, add_system
from msoinn_ros.simulation.sensors import add_camera, add_contact_sensor
from msoinn_ros.simulation.tasks import Setup

_LAG = 0.02  # s by which a joint trails its target: its damping over its stiffness
_SAG_TIME = 0.5  # s in which a servo's integrator takes up a new load; nothing else knows gravity
_FINGER_GAINS = {"position_p_gain": 600, "velocity_p_gain": 8}  # N/m and N s/m
_INNER_LINKS = ("base", "turret", "upper_arm", "forearm")  # all that the rest can fold onto


def add_arm(world: Element, folder: Path, setup: Setup) -> None:
    """Add the arm, whose file is written into `folder`. Only sorting reports the fingers."""
    document = ElementTree.parse(URDF)
    robot = document.getroot()
    model = add(robot, "gazebo", {"self_collide": "true"})
    states = add_system(model, "joint-state-publisher", topic="/arm/joint_states")
    for name in [*ARM, *FINGERS] if setup.is_sorting else ARM:
        add(states, "joint_name", name)
    arm = add_system(model, "joint-trajectory-controller", topic="/arm/joint_trajectory")
    for name in ARM:
        add_servo(arm, name, **_gains(robot, name))
    gripper = add_system(model, "joint-trajectory-controller", topic="/gripper/joint_trajectory")
    for name in FINGERS:
        add_servo(gripper, name, **_FINGER_GAINS)

    for link in _INNER_LINKS:
        count = len(robot.findall(f"link[@name='{link}']/collision"))
        names = [f"{link}_collision{f'_{n}' * (n > 0)}" for n in range(count)]  # as SDFormat does
        add_contact_sensor(add(robot, "gazebo", reference=link), link, names, world)
    if setup.has_wrist_camera:
        add_camera(add(robot, "gazebo", reference="hand"), WRIST_CAMERA)
    document.write(folder / URDF.name, encoding="utf-8")
    add(world, "include", {"uri": folder / URDF.name, "pose": MOUNT})


def _gains(robot: Element, joint: str) -> dict[str, float]:
    parts = {part.tag: part.attrib for part in robot.iterfind(f"joint[@name='{joint}']/*")}
    damping, torque = float(parts["dynamics"]["damping"]), float(parts["limit"]["effort"])
    return {
        "position_p_gain": damping / _LAG,
        "position_i_gain": damping / _LAG / _SAG_TIME,
        "position_i_min": -torque,
        "position_i_max": torque,
        "velocity_p_gain": damping / 3,
    }
