"""What `./run benchmark` measures. docs/performance.md explains each figure."""
