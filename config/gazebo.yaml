# The arm in the Gazebo world, as a real cell's file would be: limits and geometry come from
# robot_description, and speed and supervision are the defaults. See docs/simulation.md.

/**:
  ros__parameters:
    use_sim_time: true

arm_commander:
  ros__parameters:
    topic: arm_controller/joint_trajectory
    joints: [base_yaw, shoulder, elbow, forearm_roll, wrist_pitch, tool_roll]
    point_period: 0.01 # Gazebo's controller does not interpolate, so it needs many points
    obstacles:
      - bench plane at 0 0 0
      - pillar cylinder radius 0.035 length 0.4 at 0.239 -0.308 0.2
      - left_tray box size 0.33 0.12 0.08 at 0.455 -0.111 0.009 rpy 0 0.12 -0.24
      - right_tray box size 0.33 0.12 0.08 at 0 -0.468 0.009 rpy 0 0.12 -1.57
      - camera_stand box size 0.075 0.075 0.43 at -0.46 0.27 0.215
