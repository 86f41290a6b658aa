# The arm in the Gazebo world. See docs/simulation.md.

/**:
  ros__parameters:
    use_sim_time: true

arm_commander:
  ros__parameters:
    topic: arm_controller/joint_trajectory
    joints: [base_yaw, shoulder, elbow, forearm_roll, wrist_pitch, tool_roll]
    lower_limits: [-2.9, -1.6, -2.3, -2.9, -1.9, -2.9]
    upper_limits: [2.9, 1.6, 2.3, 2.9, 1.9, 2.9]
    speed_limits: [3.0, 3.0, 3.0, 3.0, 3.0, 3.0]
    speed: 2.0 # far too fast beside people
    point_period: 0.02 # Gazebo's controller does not interpolate, so one point per physics step
    path_tolerance: 0.5 # at this speed, a command that is 0.25 s late
    stale_after: 2.0 # Gazebo stands still while a slow machine renders
