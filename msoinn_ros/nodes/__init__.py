"""The ROS 2 nodes. They translate messages and wire stages, and only they import rclpy."""
