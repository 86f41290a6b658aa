"""Rebuilds the networks in msoinn_ros/vision/weights from drawings alone."""
