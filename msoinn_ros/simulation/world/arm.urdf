<?xml version="1.0"?>
<!-- A six-joint arm with a two-finger gripper. It points straight up at zero. Its links weigh what
     a UR3e's do, and its joints have that arm's torques. Damping stands for motors and gears. -->
<robot name="arm">
  <material name="orange"><color rgba="0.8 0.4 0.06 1"/></material>
  <material name="graphite"><color rgba="0.17 0.18 0.2 1"/></material>
  <material name="steel"><color rgba="0.6 0.62 0.66 1"/></material>

  <link name="world"/>
  <link name="base">
    <inertial>
      <origin xyz="0 0 0.02"/>
      <mass value="2.0"/>
      <inertia ixx="0.0053" iyy="0.0053" izz="0.01" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.021"/>
      <geometry><cylinder radius="0.1" length="0.038"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.021"/>
      <geometry><cylinder radius="0.1" length="0.038"/></geometry>
    </collision>
  </link>
  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.05"/>
      <mass value="1.98"/>
      <inertia ixx="0.0037" iyy="0.0037" izz="0.0042" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.065" length="0.1"/></geometry>
      <material name="orange"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.065" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.12"/>
      <mass value="3.44"/>
      <inertia ixx="0.046" iyy="0.046" izz="0.0043" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.062" length="0.15"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.062" length="0.15"/></geometry>
    </collision>
    <visual>
      <origin xyz="0 0 0.135"/>
      <geometry><cylinder radius="0.042" length="0.27"/></geometry>
      <material name="orange"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.135"/>
      <geometry><cylinder radius="0.042" length="0.27"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.05"/>
      <mass value="1.44"/>
      <inertia ixx="0.0047" iyy="0.0047" izz="0.0011" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.05" length="0.12"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.05" length="0.12"/></geometry>
    </collision>
    <visual>
      <origin xyz="0 0 0.07"/>
      <geometry><cylinder radius="0.036" length="0.14"/></geometry>
      <material name="orange"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.07"/>
      <geometry><cylinder radius="0.036" length="0.14"/></geometry>
    </collision>
  </link>
  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.04"/>
      <mass value="0.87"/>
      <inertia ixx="0.0008" iyy="0.0008" izz="0.0005" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.04"/>
      <geometry><cylinder radius="0.03" length="0.08"/></geometry>
      <material name="orange"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.04"/>
      <geometry><cylinder radius="0.03" length="0.08"/></geometry>
    </collision>
  </link>
  <link name="hand">
    <inertial>
      <origin xyz="0 0 0.02"/>
      <mass value="0.8"/>
      <inertia ixx="0.0007" iyy="0.0007" izz="0.0005" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.036" length="0.09"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.036" length="0.09"/></geometry>
    </collision>
    <visual>
      <origin xyz="0 0 0.035"/>
      <geometry><cylinder radius="0.026" length="0.07"/></geometry>
      <material name="orange"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.035"/>
      <geometry><cylinder radius="0.026" length="0.07"/></geometry>
    </collision>
    <visual>
      <origin xyz="-0.04 0 0.05"/>
      <geometry><box size="0.03 0.05 0.026"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="-0.04 0 0.05"/>
      <geometry><box size="0.03 0.05 0.026"/></geometry>
    </collision>
  </link>
  <link name="tool">
    <inertial>
      <origin xyz="0 0 0.02"/>
      <mass value="0.66"/>
      <inertia ixx="0.0007" iyy="0.0007" izz="0.0007" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.02"/>
      <geometry><box size="0.04 0.11 0.04"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.02"/>
      <geometry><box size="0.04 0.11 0.04"/></geometry>
    </collision>
  </link>
  <link name="left_tip">
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="0.1"/>
      <inertia ixx="0.00005" iyy="0.00005" izz="0.00001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0.006 0.035"/>
      <geometry><box size="0.022 0.01 0.07"/></geometry>
      <material name="steel"/>
    </visual>
    <collision>
      <origin xyz="0 0.006 0.035"/>
      <geometry><box size="0.022 0.01 0.07"/></geometry>
    </collision>
  </link>
  <link name="right_tip">
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="0.1"/>
      <inertia ixx="0.00005" iyy="0.00005" izz="0.00001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 -0.006 0.035"/>
      <geometry><box size="0.022 0.01 0.07"/></geometry>
      <material name="steel"/>
    </visual>
    <collision>
      <origin xyz="0 -0.006 0.035"/>
      <geometry><box size="0.022 0.01 0.07"/></geometry>
    </collision>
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
    <limit lower="-2.9" upper="2.9" velocity="3" effort="56"/>
    <dynamics damping="20"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.11"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" velocity="3" effort="56"/>
    <dynamics damping="20"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.27"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.3" upper="2.3" velocity="3" effort="28"/>
    <dynamics damping="10"/>
  </joint>
  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.14"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" velocity="3" effort="12"/>
    <dynamics damping="2"/>
  </joint>
  <joint name="wrist_pitch" type="revolute">
    <parent link="wrist"/>
    <child link="hand"/>
    <origin xyz="0 0 0.08"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.9" upper="1.9" velocity="3" effort="12"/>
    <dynamics damping="2"/>
  </joint>
  <joint name="tool_roll" type="revolute">
    <parent link="hand"/>
    <child link="tool"/>
    <origin xyz="0 0 0.07"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.9" upper="2.9" velocity="3" effort="12"/>
    <dynamics damping="0.5"/>
  </joint>
  <joint name="left_finger" type="prismatic">
    <parent link="tool"/>
    <child link="left_tip"/>
    <origin xyz="0 0 0.04"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" velocity="0.05" effort="20"/>
  </joint>
  <joint name="right_finger" type="prismatic">
    <parent link="tool"/>
    <child link="right_tip"/>
    <origin xyz="0 0 0.04"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.04" velocity="0.05" effort="20"/>
  </joint>
</robot>
