# A starting point for an arm that has no file of its own: copy it and fill it in.
# As it stands it changes no default. `msoinn parameters` lists them all.

camera_features:
  ros__parameters:
    # topic: /camera/color/image_raw

arm_commander:
  ros__parameters:
    # Motion needs the controller's topic and exactly its joints, without the gripper's.
    # topic: arm_controller/joint_trajectory
    # joints: [joint1, joint2, joint3]

    # Limits come from robot_description. Give them here if it is not published, or to tighten them.
    # lower_limits: [-1.5, -1.0, -2.0]
    # upper_limits: [1.5, 1.0, 2.0]
    # speed_limits: [1.0, 1.0, 1.0]

    # A gripper, as in so101_gripper.yaml.
    # grippers: [finger_joint]
    # gripper_interface: parallel_gripper_command
    # gripper_topic: gripper_controller/gripper_cmd
