# Franka FR3, with the controllers of franka_fr3_moveit_config. Not tried on hardware.
# Limits come from the driver's robot_description.

joint_listener:
  ros__parameters:
    # The driver's own states. Its joint_states topic is a 30 Hz copy from joint_state_publisher,
    # which goes on repeating the last pose when the driver stops.
    topic: franka/joint_states

arm_commander:
  ros__parameters:
    topic: fr3_arm_controller/joint_trajectory
    joints: [fr3_joint1, fr3_joint2, fr3_joint3, fr3_joint4, fr3_joint5, fr3_joint6, fr3_joint7]
