# SO-101, with the controllers of so_arm101_description (ros2_so_arm100). Not tried on hardware.
# Limits come from the driver's robot_description.

arm_learner:
  ros__parameters:
    stillness: 0.02  # with its torque off, the arm is held up by hand

arm_commander:
  ros__parameters:
    topic: joint_trajectory_controller/joint_trajectory
    joints:
      - shoulder_pan_joint
      - shoulder_lift_joint
      - elbow_flex_joint
      - wrist_flex_joint
      - wrist_roll_joint
    # Hobby servos sag and have backlash. They move more smoothly if the controller has
    # interpolate_from_desired_state: true.
    goal_tolerance: 0.08
    path_tolerance: 0.2
