"""Many games: the schedule, the executors, the store, statistics, ratings and tuning."""
