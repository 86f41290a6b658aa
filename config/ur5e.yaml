# Universal Robots UR5e, with ur_robot_driver and no tf_prefix. Not tried on hardware.
# Limits come from the driver's robot_description.

arm_commander:
  ros__parameters:
    topic: scaled_joint_trajectory_controller/joint_trajectory
    # From Lyrical on, the driver has only this controller, which now obeys the slider itself.
    fallback_topic: joint_trajectory_controller/joint_trajectory
    joints:
      - shoulder_pan_joint
      - shoulder_lift_joint
      - elbow_joint
      - wrist_1_joint
      - wrist_2_joint
      - wrist_3_joint
