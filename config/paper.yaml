# The algorithm as printed, with the settings of the author's robot experiment.
# It learns from every input in teach and observe mode, and it cannot enable motion.

associator:
  ros__parameters:
    algorithm: paper
    agreement: 0.0  # the strongest association wins

camera_features:
  ros__parameters:
    finder: none
    descriptor: pixels
    period: 0.2

camera_learner:
  ros__parameters:
    tau: 0.1
    phi: 0.1
    cleanup_interval: 30
    max_edge_age: 1000
    c1: 0.01
    c2: 0.02
    remove_longest_edge: false
    remove_sparsest_node: false
    # The paper rejects nothing: 120 spans the whole cube of 80 x 60 x 3 values.
    recall_radius: 120.0
    margin: 0.0
    smoothing: 0.0
    change_radius: 12.0  # the threshold, tau * sqrt(14400)

joint_listener:
  ros__parameters:
    period: 0.4

arm_learner:
  ros__parameters:
    tau: 0.02
    phi: 0.02
    cleanup_interval: 30
    max_edge_age: 1000
    c1: 0.1
    c2: 0.001
    connect_new_nodes: false
    remove_sparsest_node: false
    noise: 0.02
