<?xml version="1.0"?>
<!-- A six-joint arm that points straight up at zero. Each link has about a quarter of the inertia
     of the one before it, which keeps plain PD control stable at the world's coarse step. -->
<robot name="arm">
  <material name="orange"><color rgba="0.8 0.4 0.06 1"/></material>
  <material name="graphite"><color rgba="0.17 0.18 0.2 1"/></material>

  <link name="world"/>
  <link name="base">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.02"/>
      <geometry><cylinder radius="0.1" length="0.04"/></geometry>
      <material name="graphite"/>
    </visual>
  </link>
  <link name="turret">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.065" length="0.1"/></geometry>
      <material name="orange"/>
    </visual>
  </link>
  <link name="upper_arm">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.25" iyy="0.25" izz="0.25" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.062" length="0.15"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.135"/>
      <geometry><cylinder radius="0.042" length="0.27"/></geometry>
      <material name="orange"/>
    </visual>
  </link>
  <link name="forearm">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.06" iyy="0.06" izz="0.06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.05" length="0.12"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.07"/>
      <geometry><cylinder radius="0.036" length="0.14"/></geometry>
      <material name="orange"/>
    </visual>
  </link>
  <link name="wrist">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.015" iyy="0.015" izz="0.015" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.04"/>
      <geometry><cylinder radius="0.03" length="0.08"/></geometry>
      <material name="orange"/>
    </visual>
  </link>
  <link name="hand">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.036" length="0.09"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.035"/>
      <geometry><cylinder radius="0.026" length="0.07"/></geometry>
      <material name="orange"/>
    </visual>
  </link>
  <link name="tool">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.012"/>
      <geometry><box size="0.11 0.04 0.025"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0.04 0 0.055"/>
      <geometry><box size="0.018 0.03 0.07"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="-0.04 0 0.055"/>
      <geometry><box size="0.018 0.03 0.07"/></geometry>
      <material name="graphite"/>
    </visual>
  </link>

  <joint name="mount" type="fixed">
    <parent link="world"/>
    <child link="base"/>
  </joint>
  <joint name="base_yaw" type="revolute">
    <parent link="base"/>
    <child link="turret"/>
    <origin xyz="0 0 0.04"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" velocity="3" effort="500"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.11"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" velocity="3" effort="150"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.27"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.3" upper="2.3" velocity="3" effort="40"/>
  </joint>
  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.14"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" velocity="3" effort="10"/>
  </joint>
  <joint name="wrist_pitch" type="revolute">
    <parent link="wrist"/>
    <child link="hand"/>
    <origin xyz="0 0 0.08"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.9" upper="1.9" velocity="3" effort="3"/>
  </joint>
  <joint name="tool_roll" type="revolute">
    <parent link="hand"/>
    <child link="tool"/>
    <origin xyz="0 0 0.07"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" velocity="3" effort="1"/>
  </joint>

  <gazebo>
    <plugin filename="gz-sim-joint-state-publisher-system" name="gz::sim::systems::JointStatePublisher">
      <topic>/arm/joint_states</topic>
      <joint_name>base_yaw</joint_name>
      <joint_name>shoulder</joint_name>
      <joint_name>elbow</joint_name>
      <joint_name>forearm_roll</joint_name>
      <joint_name>wrist_pitch</joint_name>
      <joint_name>tool_roll</joint_name>
    </plugin>
    <plugin filename="gz-sim-joint-trajectory-controller-system" name="gz::sim::systems::JointTrajectoryController">
      <topic>/arm/joint_trajectory</topic>
      <joint_name>base_yaw</joint_name>
      <position_p_gain>202.5</position_p_gain>
      <velocity_p_gain>29.7</velocity_p_gain>
      <joint_name>shoulder</joint_name>
      <position_p_gain>60</position_p_gain>
      <velocity_p_gain>8.8</velocity_p_gain>
      <joint_name>elbow</joint_name>
      <position_p_gain>15</position_p_gain>
      <velocity_p_gain>2.2</velocity_p_gain>
      <joint_name>forearm_roll</joint_name>
      <position_p_gain>3</position_p_gain>
      <velocity_p_gain>0.44</velocity_p_gain>
      <joint_name>wrist_pitch</joint_name>
      <position_p_gain>0.75</position_p_gain>
      <velocity_p_gain>0.11</velocity_p_gain>
      <joint_name>tool_roll</joint_name>
      <position_p_gain>0.15</position_p_gain>
      <velocity_p_gain>0.022</velocity_p_gain>
    </plugin>
  </gazebo>
</robot>
