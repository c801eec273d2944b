"""Playing a run: planning, scheduling, executors and the cluster."""
